export default async function ({ spec, open }) {
  window.SwaggerUIBundle({ dom_id: "#api", spec, validatorUrl: null, tryItOutEnabled: true });
  const block = () => document.querySelectorAll(".opblock")[open];
  const until = async (found) => {
    for (let frame = 0; !found(); frame++) {
      if (frame === 1200) throw new Error("Swagger UI did not draw its operations");
      await new Promise(requestAnimationFrame);
    }
  };
  await until(() => document.querySelector(".opblock"));
  if (open === null) return;
  block().querySelector(".opblock-summary-control").click();
  await until(() => block().querySelector(".responses-table"));
  window.scrollBy(0, Math.round(block().getBoundingClientRect().top) - 60);
}
