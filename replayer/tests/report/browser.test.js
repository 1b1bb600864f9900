// Opens reports in headless Chromium, and compares what they show with `aggro why`.
//
// AGGRO names the program. CHROMIUM names the browser, if it is not `chromium` on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/**
 * The part of `aggro why --json` that a report shows.
 * @typedef {object} Why
 * @property {string} message
 * @property {string[]} reasons
 * @property {{ source: string, threat: number, note: string }[]} contenders
 * @property {{ message: string } | null} tree
 */

const samples = fileURLToPath(new URL("../../../samples", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "aggro-report-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string[]} args */
function aggro(...args) {
  return execFileSync(process.env.AGGRO ?? "aggro", args, { encoding: "utf8", stdio: "pipe" });
}

/**
 * Opens the report of `file`. An error in the page, or a request for anything else, is a problem.
 * @param {string} file
 * @param {number} width
 */
async function open(file, width) {
  const report = join(folder, "report.html");
  aggro("export", file, "-o", report, "--force");
  const page = await browser.newPage({ viewport: { width, height: 800 }, offline: true });
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
  await page.goto(pathToFileURL(report).href);
  return { page, problems };
}

/**
 * Asserts that the first chart shows what `aggro why` says at the tick that it names, and returns that tick.
 * @param {import("playwright-core").Page} page
 * @param {string} file
 * @param {string} actor
 */
async function assertShowsWhy(page, file, actor) {
  /** @param {string} selector */
  const shown = (selector) => page.locator(`#chart-0 .moment ${selector}`).allTextContents();
  const tick = /tick (\d+)/.exec((await shown("h3")).join())?.[1] ?? "none";
  /** @type {Why} */
  const why = JSON.parse(aggro("why", file, "--actor", actor, "--tick", tick, "--json"));
  const table = why.contenders.flatMap((it) => [it.source, it.threat.toLocaleString("en"), it.note]);
  assert.deepEqual(await shown(".message"), [why.message]);
  assert.deepEqual(await shown(".reason"), why.reasons);
  assert.deepEqual(await shown("td"), table);
  assert.deepEqual(await shown(".path"), [why.tree?.message ?? ""]);
  return Number(tick);
}

for (const { sample, actor, ticks } of [
  { sample: "boss.aggro", actor: "Warden", ticks: 1240 },
  { sample: "healer-dies.aggro", actor: "Ogre", ticks: 480 },
]) {
  test(`pointing at the chart of ${sample} shows what why says`, async () => {
    const file = join(samples, sample);
    const { page, problems } = await open(file, 1200);
    const plot = page.locator("#chart-0 .plot");
    const width = (await plot.boundingBox())?.width ?? 0;
    for (const share of [0.1, 0.3, 0.55, 0.7, 0.97]) {
      await plot.hover({ position: { x: width * share, y: 100 } });
      const tick = await assertShowsWhy(page, file, actor);
      assert.ok(Math.abs(tick / ticks - share) < 0.01, `tick ${tick} at ${share}`);
    }
    assert.deepEqual(problems, []);
  });
}

test("a death links to its moment, and the link still works when it is sent", async () => {
  const file = join(samples, "healer-dies.aggro");
  const { page } = await open(file, 1200);
  const death = JSON.parse(aggro("summary", file, "--json")).deaths[0];
  await page.locator("tr", { hasText: "killed by" }).locator("a").click();
  await page.locator("#chart-0 .moment h3", { hasText: `tick ${death.tick},` }).waitFor();
  await page.reload();
  assert.equal(await assertShowsWhy(page, file, "Ogre"), death.tick);
});

test("a chart opens at its first switch between targets, and marks a death", async () => {
  const file = join(samples, "healer-dies.aggro");
  const { page } = await open(file, 1200);
  assert.equal(await assertShowsWhy(page, file, "Ogre"), 240);
  await page.getByTitle("Healer died at 17.7s").click();
  await page.locator("#chart-0 .moment h3", { hasText: "17.7s" }).waitFor();
});

test("a long section shows its most important rows until all are asked for", async () => {
  for (const width of [1200, 360]) {
    const { page } = await open(join(samples, "siege.aggro"), width);
    const deaths = page.locator("section", { hasText: "killed by" });
    const rows = deaths.locator("summary").filter({ visible: true });
    assert.equal(await rows.count(), 12);
    await deaths.getByRole("checkbox").check();
    assert.equal(await rows.count(), 40);
  }
});

test("names stay text, and the page fits a phone", async () => {
  const owner = "</script><img src=x onerror=alert(1)>守卫";
  const source = `"><b>&amp;${"Long".repeat(15)}`;
  const lines = [
    { time: 0, kind: "threat", owner, source, after: 1250 },
    { time: 0, kind: "switch", owner, to: source, cause: "<i>why</i>" },
    { time: 1, kind: "mark", label: "<b>mark" },
    { time: 2, kind: "damage", source: owner, target: source, amount: 5, label: "<!--<script>" },
    { time: 2, kind: "death", actor: source },
    { time: 9, kind: "mark", label: "end" },
  ];
  const trace = join(folder, "names.jsonl");
  writeFileSync(trace, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  for (const [file, actor] of [
    [trace, owner],
    [join(samples, "boss.aggro"), "Warden"],
  ]) {
    const { page, problems } = await open(file, 360);
    await assertShowsWhy(page, file, actor);
    assert.equal(await page.locator("img, b").count(), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.deepEqual(problems, []);
  }
});
