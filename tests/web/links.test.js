import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { SITE, counts, scratch, suite, summary, vida } from "./browser.js";

const open = suite();
const clipboard = (tab) => tab.page.evaluate(() => navigator.clipboard.readText());

test("the site is a download of at most 4 MB", () => {
  const sizes = readdirSync(SITE).map((name) => gzipSync(readFileSync(path.join(SITE, name))).length);
  assert.ok(sizes.reduce((sum, size) => sum + size) <= 4e6);
});

test("a link gives the native program's population in every family, edge and view", async () => {
  const tab = await open("#pattern=acorn&generations=5206&stop-after=0");
  assert.equal(await tab.status("Generation"), "Generation 5,206, population 633");
  for (const [world, view] of [
    ["rule=B36/S23&size=512&seed=7&generations=100", "sphere"],
    ["rule=B2-a/S12&size=99x61&edges=wall&seed=3&generations=41", "torus"],
    ["rule=345/2/4&size=64&edges=open&patch=20&seed=4&generations=150", "flat"],
    ["rule=B2/S34H&size=48&soup=0.2&seed=18446744073709551615&generations=33", "stack"],
    ["rule=4/4/5/M&size=24&seed=5&generations=12", "3d"],
  ]) {
    await tab.follow(`#${world}&view=${view}&stop-after=0`);
    const flags = [...new URLSearchParams(world)].flatMap(([key, value]) => [`--${key}`, value]);
    assert.equal(await tab.status("Generation"), counts(summary(...flags)), world);
  }
});

test("a bad link says what is wrong and replaces no world, and its text stays text", async () => {
  const markup = "<img src=x onerror=console.log(1)>";
  const tab = await open(`#pattern=${encodeURIComponent(markup)}`, { reducedMotion: "reduce" });
  assert.ok((await tab.status("Generation 0,")).includes(markup));
  await tab.reads("title", "Life 1024×1024");
  for (const [link, fault] of [
    ["#size=1000000", "memory budget"],
    ["#cells=v1.AAAA", "cut short"],
    [`#cells=${"60000o60$".repeat(9000)}`, "memory budget"],
  ]) {
    await tab.follow("#pattern=block");
    await tab.status(/^Generation 0, population 4$/);
    await tab.follow(link);
    await tab.status(new RegExp(`${fault}.*population 4$`));
  }
  const large = await open("#rule=Clouds&size=2048", { reducedMotion: "reduce" });
  await large.status(/memory budget.*Generation 0,/);
});

test("drawn cells go by link from the page to the program, and a deck the other way", async () => {
  const tab = await open("#cells=3o!&size=32&stop-after=0");
  await tab.status("population 3");
  await tab.page.mouse.click(700, 150);
  await tab.status("population 4");
  await tab.press("Export");
  await tab.press("Copy link");
  await tab.reads("#notice", "The link was copied");
  const link = await clipboard(tab);
  assert.ok(link.startsWith(tab.site) && link.includes("cells=v1."), link);
  assert.equal(summary(link, "--generations", "0").population, 4);

  const slides = ["pulsar", "glider"].map((name) => `[[slide]]\npattern = '${name}'\nstop-after = 0\n`);
  writeFileSync(path.join(scratch, "talk.toml"), `version = 1\n${slides.join("")}`);
  await tab.page.evaluate((it) => navigator.clipboard.writeText(it), vida("link", "talk.toml"));
  await tab.page.keyboard.press("Control+V");
  await tab.status("population 48");
  // The first press starts the paused slide, and the second leaves it.
  await tab.page.keyboard.press("PageDown");
  await tab.page.keyboard.press("PageDown");
  await tab.status("population 5");
});

test("it speaks the browser's language, unless a link says otherwise, and a choice holds over both", async () => {
  const [world, options] = ["#size=256&seed=1&stop-after=0", { locale: "es-MX" }];
  const { population } = summary("--size", "256", "--seed", "1", "--generations", "0");
  const tab = await open(world, options);
  assert.equal(await tab.status("Gener"), `Generación 0, población ${population.toLocaleString("es")}`);
  assert.equal(await tab.page.locator("html").getAttribute("lang"), "es");
  await tab.follow("#rule=B9/S");
  await tab.status("una célula solo tiene 8");
  await tab.follow(`${world}&lang=en`);
  await tab.status("Generation 0");
  await tab.follow(world);
  await tab.page.getByRole("button", { name: /^(Look|Aspecto): / }).dispatchEvent("click");
  await tab.activate("English");
  await tab.page.waitForFunction(() => localStorage["vida:/settings/settings.toml"]?.includes("language"));
  await tab.page.reload();
  await tab.status("Generation 0");
  await tab.follow("#pattern=acorn&stop-after=0&lang=es");
  await tab.status("Generation 0, population 7");
  await tab.page.reload();
  await tab.status("Generation 0, population 7");
});
