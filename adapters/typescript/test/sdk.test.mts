// Compiled and run in a project that has installed the packed tarball: see tests/serving/test_sdk.py.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { after, describe, type TestContext, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as foveal from "@foveal/sdk";

const { SHOT = "", SERVER = "", SERVER_TOKEN, FOVEAL_CLI = "" } = process.env;
const remote = { FOVEAL_URL: SERVER, FOVEAL_TOKEN: SERVER_TOKEN };

/** A site that never answers, which keeps a request in hand. */
async function silentSite(t: TestContext) {
  const site = createServer().listen(0, "127.0.0.1");
  await once(site, "listening");
  t.after(() => site.close().closeAllConnections());
  const visit = once(site, "request").then(([, response]) => response as ServerResponse);
  return { url: `http://127.0.0.1:${(site.address() as AddressInfo).port}/a.png`, visit };
}

for (const [name, env] of Object.entries({ program: process.env, server: remote })) {
  describe(`over the ${name}`, () => {
    const service = foveal.createServiceFromEnv(env);
    after(() => service.close());

    test("it gives the evidence, the context and the text", async () => {
      const result = await service.analyze({ images: [SHOT], instruction: "What?", mode: "ui" });
      const version: "intelligenteyes.vision.v1" = result.schemaVersion;
      assert.equal(version, "intelligenteyes.vision.v1");
      assert.deepEqual(result.task, { instruction: "What?", mode: "ui", detail: "auto" });
      assert.match(result.context, /^<vision-context>\n.*64x48/);
      assert.equal(result.text, "mock text");
    });

    test("it takes bytes, URLs and references", async () => {
      const [{ sha256 }] = (await service.analyze({ images: [readFileSync(SHOT)] })).images;
      for (const image of [pathToFileURL(SHOT), { type: "attachment", id: sha256 } as const]) {
        assert.equal((await service.analyze({ images: [image] })).images[0].sha256, sha256);
      }
    });

    test("failures have types", async () => {
      await assert.rejects(service.analyze({ images: [`${SHOT}.x`] }), foveal.ImageNotFoundError);
      await assert.rejects(service.analyze({ images: [Buffer.of(1)] }), foveal.InvalidImageError);
      await assert.rejects(service.analyze({ images: Array(33).fill(SHOT) }), foveal.LimitError);
      // @ts-expect-error: the generated types know the modes.
      const wrong = service.analyze({ images: [SHOT], mode: "guess" });
      await assert.rejects(wrong, { name: "UsageError", code: "usage", message: /Invalid mode/ });
    });

    test("aborting stops the work in Foveal, and the next request is answered", async (t) => {
      const [{ url, visit }, stop] = [await silentSite(t), new AbortController()];
      const call = service.analyze({ images: [url] }, { signal: stop.signal });
      const hungUp = once(await visit, "close", { signal: AbortSignal.timeout(20_000) });
      stop.abort();
      await assert.rejects(call, foveal.CancelledError);
      await hungUp;
      await assert.rejects(service.analyze({ images: [SHOT] }, stop), foveal.CancelledError);
      const signal = AbortSignal.timeout(50);
      await assert.rejects(service.analyze({ images: [url] }, { signal }), foveal.TimeoutError);
      await service.analyze({ images: [SHOT] });
    });
  });
}

test("a full server says when to come back", async (t) => {
  const [service, { url, visit }] = [foveal.createServiceFromEnv(remote), await silentSite(t)];
  const held = service.analyze({ images: [url] });
  await visit;
  const isBusy = (error: unknown) => error instanceof foveal.BusyError && error.retryAfter >= 1;
  await assert.rejects(service.analyze({ images: [SHOT] }), isBusy);
  service.close();
  await assert.rejects(held, foveal.CancelledError);
});

test("a failed model leaves what was measured", async (t) => {
  const model = createServer((_, response) => response.writeHead(401).end("{}"));
  await once(model.listen(0, "127.0.0.1"), "listening");
  t.after(() => model.close());
  const service = foveal.createServiceFromEnv({
    ...process.env,
    FOVEAL_BACKEND: "openai-compatible",
    FOVEAL_BASE_URL: `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`,
    FOVEAL_MODEL: "eyes",
    FOVEAL_API_KEY: "wrong",
    FOVEAL_OCR: "none",
  });
  const error = await service.analyze({ images: [SHOT] }).catch((caught) => caught);
  assert.ok(error instanceof foveal.UnavailableError);
  assert.deepEqual([error.reason, error.partial?.images[0].width], ["auth", 64]);
});

test("a wrong token, a wrong URL and a missing program each name their remedy", async () => {
  const attempt = (options: foveal.ServiceOptions) =>
    foveal.createService(options).analyze({ images: [SHOT] });
  await assert.rejects(attempt({ url: SERVER, token: "wrong" }), foveal.AccessDeniedError);
  assert.throws(() => attempt({ url: "no url" }), foveal.UsageError);
  await assert.rejects(attempt({ command: [`${FOVEAL_CLI}-gone`] }), {
    name: "ConnectionError",
    message: /set FOVEAL_CLI/,
  });
});

test("a program that ended says why, and is started again", async () => {
  const env = { ...process.env, FOVEAL_OCR: "guess" };
  const service = foveal.createServiceFromEnv(env);
  await assert.rejects(service.analyze({ images: [SHOT] }), { message: /FOVEAL_OCR/ });
  env.FOVEAL_OCR = "none";
  assert.equal((await service.analyze({ images: [SHOT] })).text, "mock text");
});

test("a script ends by itself, without close", () => {
  const script = `const { createServiceFromEnv } = await import("@foveal/sdk");
    console.log((await createServiceFromEnv().analyze({ images: [process.env.SHOT] })).text);`;
  const options = { encoding: "utf8", timeout: 90_000 } as const;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", script], options);
  assert.equal(printed, "mock text\n");
});
