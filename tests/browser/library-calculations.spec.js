// Totals over the person's own tables: through the reader, the code review and the real interpreter.
import { add, file } from "./fixtures/documents.js";
import { ask, button, expect, expectAccessible, field, finishedReport, screenshots, test } from "./support/index.js";

const TOTAL = `const rows = inputs.tables.filter(({ name }) => !name.startsWith("budget")).flatMap((table) => table.rows);
console.log(\`The revenue is \${rows.reduce((sum, row) => sum + row.Revenue, 0)} in \${rows.length} rows.\`);`;

const review = (page) => page.getByRole("form", { name: "Review code" });

async function reachReview(page, files) {
  await field(page, "My documents").check();
  await page.getByRole("checkbox", { name: /^(Wikipedia|My wiki)$/ }).uncheck();
  await add(page, files, { timeout: 100_000 });
  await ask(page, "Write JavaScript that sums the revenue.");
  await field(page, "JavaScript").fill(TOTAL, { timeout: 100_000 });
}

test("the review shows a table as the code gets it, asks what is in doubt, and the total follows", async ({ desk }) => {
  await reachReview(desk, [
    file("sales.csv", "Region;Revenue\nNorth;4.100\nSouth;5.200\nEast;3.300\nYhteensä;12.600\n\nSource: the till"),
    file("budget.csv", "Region;Revenue\nNorth;7\nSouth;9"),
  ]);
  await expect(review(desk)).toContainText("sales.csv (3 rows, and 2 left out");
  await expect(review(desk).getByRole("group", { name: /Yhteensä.*adds up/ }).getByLabel("Leave out")).toBeChecked();
  await screenshots(desk, "code-tables");
  await expectAccessible(desk);
  await button(desk, "Approve").click();
  await expect(review(desk).getByRole("alert")).toContainText("more than one way");

  await field(desk, "Decimal comma: it is 4100").check();
  await button(desk, "Read the tables this way").click();
  await expect(review(desk).getByRole("row").nth(1).getByRole("cell")).toHaveText(["2", "North", "4100"]);
  await expect(field(desk, "JavaScript")).toHaveValue(TOTAL);
  await button(desk, "Approve").click();
  await expect(await finishedReport(desk)).toContainText("The revenue is 12600 in 3 rows.");
  await expect(desk.getByText("Input: sales.csv (3 rows").first()).toBeAttached();
  await expect(desk.getByText("Not counted, though their columns are the same: budget.csv.").first()).toBeAttached();
  await expect(desk.getByText("Input: budget.csv")).toHaveCount(0);
});

const ledger = (rows) => {
  const row = (_, number) => `Port ${number % 97},Ship ${number},Salt,Marsh,2024-03-11,${number % 7},${number % 13},${(number % 10) + 0.5}`;
  return file("ledger.csv", ["Port,Ship,Cargo,Keeper,Day,Crew,Berth,Revenue", ...Array.from({ length: rows }, row)].join("\n"));
};

test("a table just within the limit is totalled whole", async ({ desk }) => {
  await reachReview(desk, [ledger(111_000)]);
  await button(desk, "Approve").click();
  await expect(await finishedReport(desk, { timeout: 100_000 })).toContainText("The revenue is 555000 in 111000 rows.");
});

test("a table past the limit is refused, and no code runs", async ({ desk, site }) => {
  await reachReview(desk, [ledger(112_000)]);
  await button(desk, "Approve").click();
  await expect(review(desk).getByRole("alert")).toContainText("Its tables have 1008000 cells");
  expect(site.served.join()).not.toContain("emscripten-module.wasm");
});
