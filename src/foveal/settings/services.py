"""The services that a backend can name: where each is, and which key belongs to it."""

from ipaddress import ip_address
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

BackendName = Literal[
    "local",
    "mock",
    "openai-compatible",
    "openrouter",
    "openai",
    "anthropic",
    "gemini",
    "dashscope",
    "zai",
    "mimo",
    "deepseek",
    "ollama",
    "llamacpp",
    "lmstudio",
    "vllm",
]


class ServiceSpec(NamedTuple):
    """A known service's address, key variables and default models."""

    url: str
    key_variables: tuple[str, ...] = ()
    needs_key: bool = True
    other_origins: tuple[str, ...] = ()
    """Further addresses of the same vendor, where its key may go too."""
    models: tuple[str, ...] = ()
    """The default model, then those that take its place once it is retired."""

    def has_origin_of(self, url: str) -> bool:
        """Whether the URL is at one of this service's origins."""
        return origin(url) in (origin(self.url), *self.other_origins)


SERVICES: dict[str, ServiceSpec] = {
    "openrouter": ServiceSpec(
        "https://openrouter.ai/api/v1",
        ("OPENROUTER_API_KEY",),
        models=("xiaomi/mimo-v2.5", "xiaomi/mimo-v2.6-flash"),
    ),
    "openai": ServiceSpec("https://api.openai.com/v1", ("OPENAI_API_KEY",)),
    "anthropic": ServiceSpec("https://api.anthropic.com/v1", ("ANTHROPIC_API_KEY",)),
    "gemini": ServiceSpec(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    ),
    "dashscope": ServiceSpec(
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
        ("DASHSCOPE_API_KEY",),
        other_origins=("https://dashscope-intl.aliyuncs.com",),
    ),
    "zai": ServiceSpec(
        "https://api.z.ai/api/paas/v4",
        ("ZAI_API_KEY",),
        other_origins=("https://open.bigmodel.cn",),
    ),
    "mimo": ServiceSpec("https://api.xiaomimimo.com/v1", ("MIMO_API_KEY",)),
    "deepseek": ServiceSpec("https://api.deepseek.com", ("DEEPSEEK_API_KEY",)),
    "ollama": ServiceSpec("http://localhost:11434", needs_key=False),
    "llamacpp": ServiceSpec("http://localhost:9931/v1", ("LLAMA_API_KEY",), needs_key=False),
    "lmstudio": ServiceSpec("http://localhost:1234/v1", ("LM_API_TOKEN",), needs_key=False),
    "vllm": ServiceSpec("http://localhost:8000/v1", needs_key=False),
}
# llama.cpp listened on 8080 before it moved to 9931.
LOCAL_SERVERS = ("http://localhost:11434", "http://localhost:9931", "http://localhost:8080")


def origin(url: str) -> str:
    """Return the scheme, host and port, without any password that the URL holds."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}".lower()


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def service_name(backend: str, base_url: str | None) -> str:
    """Return the backend, or for `openai-compatible` the hosted vendor that its URL belongs to."""
    if backend == "openai-compatible" and base_url:
        for name, service in SERVICES.items():
            if service.needs_key and service.has_origin_of(base_url):
                return name
    return backend
