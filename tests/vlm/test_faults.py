"""Every failure of a model, over real HTTP."""

import asyncio
import json
import socket
import traceback

import pytest

from foveal import Foveal, UnavailableError, load_settings
from foveal.settings.services import SERVICES
from foveal.vlm import retries as model
from tests.scripted import HANG, SEEN, Answer, Service, fails, says
from tests.vlm.pages import KEY, NOTICE

MODELS = {
    "data": [
        {"id": "seer-2", "architecture": {"input_modalities": ["text", "image"]}},
        {"id": "blind", "architecture": {"input_modalities": ["text"]}},
    ]
}


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The pauses between attempts are noted, and not waited for."""
    asked, sleep = [], asyncio.sleep

    async def note(seconds):
        asked.extend([seconds] if seconds else [])
        await sleep(0)

    monkeypatch.setattr(model.asyncio, "sleep", note)
    return asked


def failure(reader, **fields):
    with pytest.raises(UnavailableError) as caught:
        reader.analyze(NOTICE, instruction="What failed?", **fields)
    return caught.value


FAULTS = [
    (fails(401, f"Incorrect API key: {KEY}"), "auth", "wrong_key", "FOVEAL_API_KEY", 1),
    (Answer([{"error": {"message": "API key not valid"}}], 400), "auth", "wrong_key", "key", 1),
    (fails(402, "Pay up"), "auth", "no_credit", "Add credit", 1),
    (fails(429, "Recharge", code="1113"), "auth", "no_credit", "Add credit", 1),
    (fails(429, "Quota", code="insufficient_quota"), "auth", "no_credit", "Add credit", 1),
    (fails(429, "Slow down"), "rate_limited", "rate_limit", "Wait", 3),
    (fails(429, "No", {"retry-after": "3600"}), "rate_limited", "rate_limit", "3600 seconds", 1),
    (fails(503, "Overloaded"), "upstream", "service_error", "Overloaded", 3),
    (fails(200, "Provider is down", code=502), "upstream", "service_error", "is down", 3),
    (fails(200, "Pay up", code=402), "auth", "no_credit", "Add credit", 1),
    (says("Sorry, I can't help with that."), "vlm_invalid_output", "refused", "Reword", 3),
    (says(None, refusal="No."), "vlm_invalid_output", "refused", "Reword", 1),
    (says(None, "content_filter"), "vlm_invalid_output", "refused", "Reword", 1),
    (says(" "), "vlm_invalid_output", "empty", "Try again", 3),
    (Answer(""), "vlm_invalid_output", "empty", "Try again", 3),
    (
        says('{"summary": "A.", "answer": "It', "length"),
        "vlm_invalid_output",
        "cut_off",
        "region",
        3,
    ),
    (says("A cat, I think."), "vlm_invalid_output", "malformed", "stronger", 3),
    (
        fails(404, "No endpoints found that support image input"),
        "upstream",
        "cannot_see",
        "see: seer-2.",
        1,
    ),
    (
        fails(500, "image input is not supported - hint: mmproj"),
        "upstream",
        "cannot_see",
        "seer-2",
        1,
    ),
    (says({"summary": "Only [Unsupported Image]."}), "upstream", "cannot_see", "seer-2", 1),
    (fails(404, "model 'seer' not found"), "upstream", "retired_model", "see: seer-2.", 1),
    (fails(400, "seer is not a valid model ID"), "upstream", "retired_model", "seer-2", 1),
    (
        fails(400, "request exceeds the available context size"),
        "upstream",
        "too_large",
        "longer",
        2,
    ),
    (
        fails(404, "Seer is deprecated. Its maker recommends switching to seer-2."),
        "upstream",
        "retired_model",
        "FOVEAL_MODEL",
        1,
    ),
    (
        fails(404, "No endpoints available matching your guardrail restrictions and data policy"),
        "upstream",
        "data_policy",
        "privacy settings",
        1,
    ),
    (
        fails(429, "See error-code#token-limit", code="insufficient_quota"),
        "rate_limited",
        "rate_limit",
        "Wait",
        3,
    ),
    (says(None, "content_filter: RECITATION"), "vlm_invalid_output", "refused", "Reword", 1),
    (Answer("<html>Welcome</html>"), "upstream", "wrong_url", "FOVEAL_BASE_URL", 1),
    (fails(400, "The moon is wrong"), "upstream", "bad_request", "The moon is wrong", 2),
]


@pytest.mark.parametrize(("answer", "reason", "cause", "words", "calls"), FAULTS)
def test_each_fault_has_its_reason_and_remedy(service, reader, answer, reason, cause, words, calls):
    service.script, service.pages = [answer], {"/v1/models": MODELS}
    error = failure(reader())
    assert (error.code, error.reason, error.cause) == ("unavailable", reason, cause)
    assert words in str(error) and len(service.calls) == calls

    evidence, context = error.partial.to_dict(), error.partial.to_context()
    assert evidence["partial"] and evidence["unavailable"]["reason"] == reason
    assert evidence["answer"] is None and evidence["usage"]["calls"] == calls
    assert "Order 4711 failed" in context and "do not guess the rest" in context
    assert KEY not in json.dumps(evidence) + "".join(traceback.format_exception(error))

    service.script = [says()]
    assert reader().analyze(NOTICE, instruction="What failed?").answer == SEEN["answer"]


def test_a_missing_key_fails_without_a_call(service, reader):
    error = failure(reader(backend="openrouter", api_key=None))
    assert error.reason == "no_api_key" and not service.requests
    assert error.partial.to_text() == "Order 4711 failed"
    service.script = [fails(401, "Who are you?")]
    assert failure(reader(api_key=None)).reason == "no_api_key"


@pytest.mark.parametrize("key", [f"{KEY}\nX", f"{KEY}…"])
def test_a_key_that_was_pasted_badly_is_not_repeated(reader, key):
    error = failure(reader(api_key=key))
    assert error.cause == "wrong_key" and KEY not in "".join(traceback.format_exception(error))


def test_no_part_of_a_secret_is_repeated(service, reader):
    service.script = [fails(403, f"Bad: {KEY[:12]}..., in-header and in-the-url")]
    secrets = {"headers": {"x-token": "in-header"}, "base_url": f"{service.url}?k=in-the-url"}
    assert "(hidden) (hidden) and (hidden)" in str(failure(reader(**secrets)))
    assert service.calls[0].path == "/v1/chat/completions?k=in-the-url"


@pytest.mark.parametrize(
    ("limit", "pause"),
    [
        (fails(429, "Wait", {"retry-after": "7"}), 7),
        (fails(429, "Wait", {"retry-after-ms": "1500"}), 1.5),
        (fails(429, "Wait", details=[{"retryDelay": "9s"}]), 9),
        (fails(402, "Requests in flight", {"retry-after": "2"}), 2),
    ],
)
def test_retry_after_is_honoured(service, reader, pauses, limit, pause):
    service.script = [limit, says()]
    assert reader().analyze(NOTICE).usage.calls == 2 and pauses == [pause]


def test_the_third_reply_may_be_the_good_one_and_all_are_paid_for(service, reader):
    service.script = [says("", "length"), says("Hm."), says()]
    assert reader().analyze(NOTICE).to_dict()["usage"] == {
        "calls": 3,
        "inputTokens": 300,
        "outputTokens": 60,
    }
    assert service.calls[1].body["max_tokens"] == 2 * service.calls[0].body["max_tokens"]


def test_the_timeout_ends_the_call_and_keeps_what_was_measured(service, reader):
    reader().analyze(NOTICE)
    service.script = [HANG]
    error = failure(reader(timeout=2))
    assert (error.reason, error.cause) == ("upstream", "timeout") and "FOVEAL_TIMEOUT" in str(error)
    assert error.partial.to_text() and service.hung_up.wait(30)


def test_cancelling_hangs_up(service, reader):
    async def start_and_cancel():
        task = asyncio.create_task(reader().analyze_async(NOTICE))
        assert await asyncio.to_thread(service.called.wait, 30)
        task.cancel()

    service.script = [HANG]
    asyncio.run(start_and_cancel())
    assert service.hung_up.wait(30) and len(service.calls) == 1


def test_a_server_that_is_not_running(reader):
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        error = failure(reader(base_url=f"http://127.0.0.1:{taken.getsockname()[1]}/v1"))
    assert error.cause == "unreachable" and "running" in str(error)


def test_fallbacks_are_tried_in_order_with_their_own_fields(service, reader):
    service.script = [fails(402, "No"), says(None, "content_filter"), says()]
    third = {"model": "third", "headers": {"X-Route": "b"}, "body": {"seed": 3}}
    result = reader(body={"seed": 1}, fallbacks=[{"model": "second"}, third]).analyze(NOTICE)
    sent = [(c.body["model"], c.body.get("seed"), c.headers.get("x-route")) for c in service.calls]
    assert sent == [("seer", 1, None), ("second", None, None), ("third", 3, "b")]
    assert result.backend.model == "third" and "seer failed (no_credit)" in result.uncertainties[0]


def test_a_model_that_hangs_leaves_time_for_the_next(service, reader):
    reader().analyze(NOTICE, instruction="Warm up")
    service.script = [lambda call: HANG if call.body["model"] == "seer" else says()]
    assert reader(timeout=5, fallbacks=[{"model": "b"}]).analyze(NOTICE).backend.model == "b"


def test_when_all_fail_the_first_is_explained_and_the_rest_are_named(service, reader):
    service.script = [fails(402, "No"), fails(404, "model not found")]
    error = failure(reader(fallbacks=[{"model": "second"}]))
    assert error.cause == "no_credit" and "second (retired_model)" in str(error)


@pytest.mark.parametrize(
    "words",
    [
        "No endpoints found for xiaomi/mimo-v2.5.",
        "MiMo-V2.5 is deprecated. Xiaomi recommends switching to MiMo-V2.6.",
        "No endpoints available matching your guardrail restrictions and data policy.",
    ],
)
def test_an_openrouter_key_alone_is_enough_once_the_default_is_gone(service, monkeypatch, words):
    monkeypatch.setitem(SERVICES, "openrouter", SERVICES["openrouter"]._replace(url=service.url))
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    service.script = [fails(404, words), says()]
    result = Foveal(load_settings(ocr="none")).analyze(NOTICE)
    assert (result.backend.id, result.backend.model) == ("openrouter", "xiaomi/mimo-v2.6-flash")
    assert service.calls[0].body["model"] == "xiaomi/mimo-v2.5"
    assert service.calls[0].headers["authorization"] == f"Bearer {KEY}"


def test_a_redirect_is_followed_only_within_the_service(service, reader):
    service.script = [Answer("", 307, {"location": "/v2/chat/completions"}), says()]
    assert reader().analyze(NOTICE).backend.model == "seer"
    with Service() as other:
        service.script = [Answer("", 307, {"location": f"{other.url}/chat/completions"})]
        error = failure(reader())
    assert error.cause == "redirected" and other.root in str(error) and not other.requests


def stream(*pieces, end='data: {"choices":[{"finish_reason":"stop"}]}\n\ndata: [DONE]\n\n'):
    events = (json.dumps({"choices": [{"delta": {"content": piece}}]}) for piece in pieces)
    return Answer(": busy\r\n\r\n" + "".join(f"data: {event}\r\n\r\n" for event in events) + end)


@pytest.mark.parametrize("always", [False, True])
def test_r6_a_service_that_streams_gives_evidence(service, reader, always):
    events = stream('{"summary": "A', ' notice."}')
    service.script = [lambda call: events if always or call.body["stream"] is not False else says()]
    assert reader().analyze(NOTICE).summary.endswith("A notice.")


def test_an_error_inside_a_stream_is_an_error(service, reader):
    service.script = [stream('{"summary": "A', end='data: {"error": {"code": 402}}\n\n')]
    assert failure(reader()).cause == "no_credit"


@pytest.mark.parametrize("field", ["temperature", "response_format", "max_tokens"])
def test_r7_a_field_that_is_refused_is_left_out(service, reader, field):
    refusal = fails(400, f"Unsupported value: '{field}'")
    service.script = [lambda call: refusal if field in call.body else says()]
    assert reader(backend="vllm").analyze(NOTICE).usage.calls == 2
    assert service.calls[0].body.keys() - service.calls[1].body.keys() == {field}


@pytest.mark.parametrize(
    "words",
    [
        "'max_tokens' is too large. The maximum context length is 2048",
        "max_tokens参数非法：限制数值范围[1,1024]",
    ],
)
def test_a_cap_that_is_too_high_for_the_model_is_lowered(service, reader, words):
    service.script = [lambda call: fails(400, words) if call.body["max_tokens"] > 1024 else says()]
    assert reader().analyze(NOTICE).usage.calls == 2


def test_dashscopes_insufficient_quota_is_waited_out(service, reader):
    service.script = [fails(429, "You exceeded your quota", code="insufficient_quota"), says()]
    assert reader(backend="dashscope").analyze(NOTICE).usage.calls == 2


def claude_says(text, ending="end_turn"):
    return Answer({"content": [{"type": "text", "text": text}], "stop_reason": ending})


def test_a_reply_whose_schema_failed_is_not_used(service, reader):
    service.script = [claude_says('{"answer": "The total is 15', "schema_enforcement_failed")]
    error = failure(reader(backend="anthropic"))
    assert error.cause == "malformed" and error.partial.answer is None


@pytest.mark.parametrize(("name", "calls"), [("claude-opus-5-5", 1), ("an-alias", 2)])
def test_a_claude_that_must_think_keeps_its_schema(service, reader, name, calls):
    words = '"thinking.type.disabled" is not supported. Use adaptive and "output_config.effort".'
    answer = claude_says(json.dumps(SEEN))
    service.script = [lambda call: fails(400, words) if "thinking" in call.body else answer]
    assert reader(backend="anthropic", model=name).analyze(NOTICE).usage.calls == calls
    assert "schema" in service.calls[-1].body["output_config"]["format"]


def test_glms_box_tokens_are_no_part_of_the_reply(service, reader):
    boxed = "<|begin_of_box|>{}<|end_of_box|>".format
    thing = f'{{"label": "sign", "bbox_2d": {boxed("[100, 100, 900, 900]")}}}'
    service.script = [says(f'{{"answer": "{boxed("It failed.")}", "objects": [{thing}]}}')]
    result = reader(model="glm-4.5v").analyze(NOTICE, instruction="What happened?")
    assert result.answer == "It failed."
    assert [bool(seen.box) for seen in result.observations if seen.text == "sign"] == [True]


def test_r9_a_loopback_model_is_called_directly_and_a_failing_proxy_is_named(
    service, reader, monkeypatch
):
    with Service() as proxy:
        proxy.script = [Answer("Bad gateway", 502)]
        for name in ("NO_PROXY", "no_proxy", "http_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HTTP_PROXY", proxy.root.replace("//", "//me:password@"))
        assert reader().analyze(NOTICE).usage.calls == 1 and not proxy.requests
        error = failure(reader(base_url="http://vision.invalid/v1"))
    assert error.cause == "proxy" and proxy.root in str(error) and "password" not in str(error)
