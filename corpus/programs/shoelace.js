export default async function () {
  const used = new Set(
    [...document.querySelectorAll(":not(:defined)")].map((each) => each.localName),
  );
  const root = "/npm/@shoelace-style/shoelace/cdn/components";
  await Promise.all([...used].map((tag) => import(`${root}/${tag.slice(3)}/${tag.slice(3)}.js`)));
  await Promise.all([...document.querySelectorAll("*")].map((each) => each.updateComplete));
}
