import assert from "node:assert/strict";
import { test } from "node:test";

import { LAPTOP, phone, suite } from "./browser.js";

const open = suite();
const STILL = { ...LAPTOP, reducedMotion: "reduce" };

const finds = (tab) => tab.page.getByRole("button", { name: /^(Still life of|Oscillator of|Block|Boat|Loaf|Ship|Tub|Pond|Toad|Glider)/ });

/** Types into the command palette, and takes its first entry. */
async function ask(tab, key, text) {
  await tab.page.keyboard.press(key);
  await tab.page.locator("#keyboard:focus").waitFor({ state: "attached" });
  await tab.page.keyboard.type(text, { delay: 30 });
  await tab.page.keyboard.press("Enter");
}

test("a pasted address opens its object, which is identified, and the palette goes to a generation", async () => {
  const tab = await open("#pattern=block&stop-after=0", STILL);
  await tab.status("population 4");
  await tab.page.evaluate(() => navigator.clipboard.writeText("https://catagolue.hatsya.com/object/xp15_4r4z4r4/b3s23"));
  await tab.page.keyboard.press("Control+V");
  await tab.status("population 12");
  await tab.page.keyboard.press("q");
  await tab.press("Copy");
  await tab.reads("#notice", "Copied");
  assert.match(await tab.page.evaluate(() => navigator.clipboard.readText()), /Period: 15\n.*Heat: 22\.4\n/s);
  await ask(tab, "Control+G", "1,500");
  await tab.status("Generation 1,500, population 12");
  await ask(tab, "Control+K", "acorn");
  await tab.status("Generation 0, population 7");
});

test("the atlas gives a rule, and a hunt gives a find to open", async () => {
  const tab = await open("#size=64&seed=1&stop-after=0", STILL);
  await tab.status("Generation 0");
  await tab.page.keyboard.press("Shift+A");
  await tab.press("HighLife");
  await tab.reads("title", "HighLife 64×64");
  await tab.page.keyboard.press("Escape");
  await tab.page.keyboard.press("Shift+H");
  await finds(tab).first().waitFor({ state: "attached" });
  await tab.press("Stop");
  await tab.control("Hunt").waitFor({ state: "attached" });
  await finds(tab).first().dispatchEvent("click");
  await tab.control("Watch it form").waitFor({ state: "attached" });
});

test("on a phone a notice keeps clear of the stamp's card, and a hunt shows its finds", async () => {
  const tab = await open("#pattern=pulsar&stop-after=0", { ...phone(390, 844), reducedMotion: "reduce" });
  await tab.status("population 48");
  await tab.page.evaluate(() => navigator.clipboard.writeText("bo$2bo$3o!"));
  await tab.page.keyboard.press("Control+V");
  assert.ok((await tab.placeOf("Open it alone"))[1] > (await tab.placeOf("Cancel"))[1]);
  await tab.press("Cancel");
  await tab.page.keyboard.press("Shift+H");
  await finds(tab).first().waitFor({ state: "attached" });
  const rows = finds(tab).or(tab.page.getByRole("button", { name: /^A soup of/ }));
  const rarest = await rows.evaluateAll((all) =>
    Math.min(...all.map((it) => it.getBoundingClientRect().bottom)),
  );
  assert.ok(rarest < (await tab.placeOf("Flat"))[1], "the finds are above the dock");
});

test("the plane jumps to a far generation, and back", async () => {
  const tab = await open("#pattern=glider&stop-after=0", STILL);
  await tab.status("population 5");
  await ask(tab, "Control+G", "1e9");
  await tab.status("Generation 1,000,000,000, population 5");
  await ask(tab, "Control+G", "5e8");
  await tab.status("Generation 500,000,000, population 5");
});
