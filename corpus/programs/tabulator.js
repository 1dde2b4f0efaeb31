export default async function ({ rows: [headings, ...rows], options, chosen }) {
  const table = new window.Tabulator("#grid", {
    ...options,
    height: "100%",
    selectableRows: true,
    columns: headings.map((title, i) => ({ title, field: `c${i}` })),
    data: rows.map((row, id) => ({
      id,
      ...Object.fromEntries(row.map((cell, i) => [`c${i}`, cell])),
    })),
  });
  await new Promise((done) => table.on("tableBuilt", done));
  table.selectRow(chosen);
}
