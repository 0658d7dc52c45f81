import assert from "node:assert/strict";
import { test } from "node:test";

import { phone, suite } from "./browser.js";

const open = suite();
const DOCK = ["Play or pause", "One step on", "Reset", "New soup", "Speed", "Library", "Flat", "3D"];

async function assertTargetsAreLarge({ page }) {
  const sizeOf = (all) => all.map((it) => [it.ariaLabel, Math.min(it.offsetWidth, it.offsetHeight)]);
  const sizes = await page.locator("#controls > *").evaluateAll(sizeOf);
  assert.deepEqual(sizes.filter(([, side]) => side < 44), []);
}

for (const [width, height] of [[390, 844], [844, 390]]) {
  test(`at ${width}×${height} the main controls are at the bottom, and every target is large`, async () => {
    const tab = await open("", { ...phone(width, height), reducedMotion: "reduce" });
    await tab.status("Generation 0,");
    await tab.reads("title", "Life 384×384, paused");
    for (const name of DOCK) assert.ok((await tab.placeOf(name))[1] > height - 120, name);
    for (const [name, shown] of [
      ["Tools", "Draw"],
      ["Draw", "Brush of 32"],
      ["More", "Clear"],
      ["Rule: Life", "Born with 3"],
      ["Explore", "Take a census"],
      ["Talk", "Add a slide"],
      ["Export", "Export…"],
      ["Library", "Open Block"],
    ]) {
      await tab.press(name);
      await tab.control(shown).waitFor({ state: "attached" });
      await assertTargetsAreLarge(tab);
    }
    await tab.press("Open Block");
    await tab.status("population 4");
  });
}

test("one finger draws, two zoom the world and not the page, and a field calls up the keyboard", async () => {
  const tab = await open("#soup=0&size=30&stop-after=0", { ...phone(390, 844), deviceScaleFactor: 2 });
  await tab.status("population 0");
  // A cell is 0.94 × 390 / 30 = 12.22 points wide, and the middle of the screen is between two.
  await tab.touch([[140, 300], [180, 300], [250, 300]]);
  await tab.status(/population 10$/);
  await tab.press("Tools");
  await tab.press("Undo");
  await tab.status("population 0");
  await tab.touch([[195, 400], [195, 400], [195, 350]], [[195, 500], [195, 500], [195, 550]]);
  await tab.touch([[140, 300], [180, 300], [250, 300]]);
  await tab.status(/population 6$/);
  assert.deepEqual(await tab.page.evaluate(() => [visualViewport.scale, scrollX, scrollY]), [1, 0, 0]);

  await tab.press("More");
  await tab.press("Rule: Life");
  await tab.press("Rule");
  await tab.page.waitForFunction(() => document.activeElement.tagName === "INPUT");
  // A keyboard leaves this little of a phone on its side.
  await tab.page.setViewportSize({ width: 844, height: 150 });
  await tab.control("More").waitFor({ state: "detached" });
  await tab.page.waitForFunction(() => {
    const { top = -1, bottom = 0 } = document.querySelector("#controls [role=textbox][aria-label=Rule]")?.getBoundingClientRect() ?? {};
    return top >= 0 && bottom <= 150;
  });
  await tab.page.keyboard.press("Control+A");
  // As a phone's keyboard does, this names no keys.
  await tab.page.keyboard.insertText("Asimi");
  await tab.placeOf("Rule");
  await tab.page.keyboard.insertText("lación");
  await tab.page.keyboard.press("Enter");
  await tab.reads("title", "Assimilation 30×30");
  await tab.page.waitForFunction(() => document.activeElement.tagName === "CANVAS");
});

test("a finger that goes up a slider scrolls the sheet, and one that goes along it moves it", async () => {
  const tab = await open("#soup=0&size=30&stop-after=0", phone(390, 844));
  await tab.status("population 0");
  await tab.press("More");
  await tab.press("World: 30×30 · Torus");
  /** It rests at its end, so that the sheet does not coast. */
  const swipe = (from, to) => tab.touch([from, from.map((it, axis) => (it + to[axis]) / 2), to, to, to, to]);
  const [x, y] = await tab.placeOf("Density");
  await swipe([x, y], [x + 4, y - 100]);
  const place = await tab.placeOf("Density");
  assert.ok(place[1] < y - 30, `${y} to ${place}`);
  await tab.status("population 0");
  await swipe(place, [385, place[1]]);
  await tab.status("population 900");
});

test("it can be installed, and works offline after one visit", async () => {
  const tab = await open("#pattern=pulsar&stop-after=0", phone(390, 844));
  await tab.status("population 48");
  await tab.page.waitForFunction(() => navigator.serviceWorker.controller);
  const session = await tab.context.newCDPSession(tab.page);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  assert.deepEqual(installabilityErrors.filter((it) => it.errorId !== "in-incognito"), []);
  await tab.context.setOffline(true);
  await tab.page.goto("about:blank");
  await tab.follow("?from=a-slide#pattern=acorn&generations=1&stop-after=0");
  await tab.status("Generation 1, population 8");
});
