// The settings page. dsh serves this one file to the browser as it is, and supplies React.
window.__ModuleLoader__.load({
  id: "@foveal/dsh",
  factory(load) {
    const { createElement: h, useEffect, useState } = load("react");
    const SLOT = "settings.section";
    const NOTICE_POLL_MS = 4000;
    const NOTICE_STYLE = `position: fixed; top: 12px; left: 50%; transform: translateX(-50%);
      z-index: 9999; max-width: 80vw; padding: 8px 14px; border-radius: 8px; font-size: 13px;
      color: #fff; background: #333; pointer-events: none`;
    const STYLE = `
      .foveal { display: grid; gap: 10px; font-size: 14px; color: var(--dsw-alias-label-primary) }
      .foveal :is(h2, h3, p) { margin: 0 }
      .foveal h2 { font-size: 16px; font-weight: 500 }
      .foveal :is(h3, summary) { margin-top: 8px; font-size: 14px; font-weight: 500 }
      .foveal summary { cursor: pointer }
      .foveal p { color: var(--dsw-alias-label-tertiary); overflow-wrap: anywhere }
      .foveal [role=alert] { color: var(--dsw-alias-state-error-primary) }
      .foveal-row { display: grid; grid-template-columns: 140px 1fr; align-items: center }
      .foveal details .foveal-row { margin-top: 10px }
      .foveal-row :is(input, select) { box-sizing: border-box; width: 100%; height: 32px;
        padding: 0 10px; font: inherit; color: inherit; background: var(--dsw-alias-bg-layer-1);
        border: 1px solid var(--dsw-alias-border-l2); border-radius: 8px }
      .foveal footer { display: flex; gap: 12px; align-items: center }
      .foveal button { height: 34px; padding: 0 16px; font: inherit; color: inherit;
        background: none; border: 1px solid var(--dsw-alias-border-l2); border-radius: 8px;
        cursor: pointer }
      .foveal [type=submit] { background: var(--dsw-alias-button-primary-fill);
        color: var(--dsw-alias-label-primary-foreground) }`;

    /**
     * dsh 0.1 has no such route, and a channel in its place.
     * @param {HostContext} ctx
     * @param {object} sent
     */
    async function ask(ctx, sent) {
      const response = await fetch("api/foveal/settings", {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(sent),
      });
      if (!response.ok && response.status !== 404)
        throw new Error(`dsh answered ${response.status}.`);
      const reply = response.ok
        ? await response.json()
        : (await ctx.connection.rpc.call("/foveal", "settings", sent)).value;
      if (reply.error) throw new Error(reply.error);
      return reply;
    }

    /** @param {Untyped} saved @param {Untyped} form @param {(changes: object) => void} change */
    function fields(saved, form, change) {
      /**
       * @param {string} name
       * @param {string} label
       * @param {string} tag
       * @param {object} props
       * @param {unknown[]} children
       */
      const row = (name, label, tag, props, ...children) => {
        const id = `foveal-${name}`;
        const onChange = (/** @type {Untyped} */ event) => change({ [name]: event.target.value });
        const control = h(tag, { id, value: form[name] ?? "", onChange, ...props }, ...children);
        return h(
          "div",
          { className: "foveal-row", key: name },
          h("label", { htmlFor: id }, label),
          control,
        );
      };
      /** @param {string} name @param {string} label @param {string} placeholder */
      const input = (name, label, placeholder, type = "text") =>
        row(name, label, "input", {
          type,
          placeholder,
          autoComplete: type === "password" ? "new-password" : "off",
        });
      /**
       * @param {string} name
       * @param {string} label
       * @param {Record<string, string>} named
       * @param {string[]} others
       */
      const select = (name, label, named, others) => {
        const values = new Set([...Object.keys(named), ...others, form[name]]);
        const options = [...values].map((value) => h("option", { value }, named[value] ?? value));
        return row(name, label, "select", {}, ...options);
      };

      const { choices } = saved;
      const own = "As in Foveal's own settings";
      const backends = {
        "": own,
        local: "None: read text on this machine",
        dsh: "A model that dsh has",
      };
      const isService = !["", "local", "dsh"].includes(form.backend) || form.baseUrl;
      const hasKey =
        saved.hasKey && ["backend", "baseUrl"].every((one) => form[one] === saved.form[one]);
      return [
        h("h3", null, "Vision model"),
        select("backend", "Backend", backends, choices.backend),
        form.backend === "dsh" && select("model", "Model", { "": "Choose one" }, choices.seeing),
        isService && input("model", "Model", "The backend's default, if it has one"),
        isService && input("baseUrl", "URL", "The backend's own"),
        isService && input("key", "Key", hasKey ? "Saved. Type to replace it" : "None", "password"),
        select("ocr", "OCR", { "": own }, choices.ocr),
        h("h3", null, "New conversations"),
        select(
          "mainModel",
          "Main model",
          { auto: "Automatic: dsh's default", custom: "A custom endpoint" },
          choices.main,
        ),
        form.mainModel === "custom" && [
          input("mainUrl", "Endpoint URL", "https://example.com/v1"),
          input("mainId", "Endpoint model", ""),
          input("mainKey", "Endpoint key", "Leave empty to keep it", "password"),
        ],
        h("details", null, h("summary", null, "Advanced"), [
          input("cliPath", "Foveal program", "Found, or set up once"),
          input("pythonBin", "Python", "python3"),
          input("toolCallTimeoutMs", "Timeout (ms)", "120000", "number"),
          input("pasteTimeoutMs", "Paste timeout (ms)", own, "number"),
        ]),
      ];
    }

    /** @param {{ ctx: HostContext }} props */
    function Page({ ctx }) {
      const [saved, setSaved] = useState();
      const [form, setForm] = useState();
      // What was typed for each backend that is not the chosen one.
      const [drafts, setDrafts] = useState({});
      const [status, setStatus] = useState(
        "Starting Foveal. The first time takes a minute or two.",
      );
      const [outcome, setOutcome] = useState({});

      /** @param {Untyped} sent @param {string} [done] */
      async function send(sent, done) {
        setOutcome({});
        try {
          const reply = await ask(ctx, sent);
          if (sent.action === "forget") {
            setSaved({ ...saved, hasKey: false });
          } else {
            setSaved(reply);
            setForm(reply.form);
          }
          setOutcome({ done });
        } catch (/** @type {Untyped} */ error) {
          return setOutcome({ error: error.message });
        }
        ask(ctx, { action: "status" }).then(
          ({ version }) => setStatus(`Foveal ${version} reads images for models that cannot see.`),
          ({ message }) => setStatus(message),
        );
      }
      useEffect(() => void send({ action: "load" }), []);

      /** @param {Untyped} changes */
      function change(changes) {
        // What was typed for one backend must not go to the next.
        let service = {};
        if ("backend" in changes) {
          const { backend, model, baseUrl, key } = form;
          setDrafts({ ...drafts, [backend]: { model, baseUrl, key } });
          service = drafts[changes.backend] ?? { model: "", baseUrl: "", key: "" };
        }
        setForm({ ...form, ...service, ...changes });
        setOutcome({});
      }
      /** @param {Event} event */
      function onSubmit(event) {
        event.preventDefault();
        send({ action: "save", form, shown: saved.form }, "Saved.");
      }
      const forget = () => send({ action: "forget", shown: saved.form }, "The key is gone.");

      return h(
        "form",
        { className: "foveal", onSubmit },
        h("style", null, STYLE),
        h("h2", null, "Foveal"),
        h("p", null, status),
        ...(form ? fields(saved, form, change) : []),
        h(
          "footer",
          null,
          form && h("button", { type: "submit" }, "Save"),
          saved?.hasKey && h("button", { type: "button", onClick: forget }, "Forget the key"),
          h("p", { role: outcome.error ? "alert" : "status" }, outcome.error ?? outcome.done),
        ),
      );
    }

    /** @param {HostContext} ctx */
    function register(ctx) {
      for (const id of ["foveal", "@foveal/dsh"]) {
        try {
          return ctx.slots.register({ name: SLOT, id, order: 45, label: () => "Foveal" }, () =>
            h(Page, { ctx }),
          );
        } catch (error) {
          console.warn(`Foveal could not register the key "${id}" of ${SLOT}: ${error}`);
        }
      }
      return () => {};
    }

    /**
     * Says why images wait, or that dsh needs a restart, for as long as that is so.
     * @param {HostContext} ctx
     */
    function showNotices(ctx) {
      const banner = document.createElement("div");
      banner.setAttribute("role", "status");
      banner.style.cssText = NOTICE_STYLE;
      const poll = async () => {
        const { notice } = await ask(ctx, { action: "notice" }).catch(() => ({}));
        banner.textContent = notice;
        if (notice) document.body.append(banner);
        else banner.remove();
      };
      const timer = setInterval(poll, NOTICE_POLL_MS);
      poll();
      return () => {
        clearInterval(timer);
        banner.remove();
      };
    }

    return {
      inject: ["slots", "connection"],
      apply(/** @type {HostContext} */ ctx) {
        ctx.slots.inject(SLOT, () => register(ctx));
        ctx.effect(() => showNotices(ctx));
      },
    };
  },
});
