// Nothing that the user has made is lost to a link, a file, a reload or another tab.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { LAPTOP, phone, scratch, suite, vida } from "./browser.js";

const open = suite();
const STILL = { ...LAPTOP, reducedMotion: "reduce" };
const STEPS = `version = 3
[[slide]]
pattern = "glider"
stop-after = 0
step = [{ generations = 2 }, { generations = 5 }, { generations = 3 }]
[[slide]]
pattern = "pulsar"
stop-after = 0
`;

function linkToSteps() {
  writeFileSync(path.join(scratch, "steps.toml"), STEPS);
  return vida("link", "steps.toml").replace(/.*#/, "#");
}

async function openRecent(tab, name) {
  await tab.page.keyboard.press("Control+Shift+O");
  await tab.page.getByRole("button", { name }).first().dispatchEvent("click");
}

test("a drawing and a deck outlast links, files and other tabs, and Back returns to them", async () => {
  const script = () => (navigator.storage.persist = async () => (window.isPersistent = true));
  const tab = await open("#soup=0&size=31", { ...STILL, script });
  await tab.status("population 0");
  await tab.page.mouse.click(700, 150);
  await tab.status("population 1");
  await tab.follow("#pattern=block");
  await tab.status("population 4");
  await tab.page.goBack();
  await tab.status("population 1");
  await tab.page.keyboard.press("F2");
  await tab.reads("title", "At slide 1 of 1");
  assert.ok(await tab.page.evaluate(() => window.isPersistent));
  const mine = (await tab.stored())["/documents/vida-talk-1.toml"];

  const sent = await open(linkToSteps(), { beside: tab });
  await sent.status("population 5");
  await sent.hasStored("Glider");
  const plain = await open("", { beside: tab });
  await plain.status("population 1");
  await plain.reads("title", "At slide 1 of 1");
  await plain.page.close();
  await sent.page.keyboard.press("F2");
  await sent.reads("title", "At slide 2 of 3");
  const [picker] = await Promise.all([sent.page.waitForEvent("filechooser"), sent.page.keyboard.press("Control+O")]);
  await picker.setFiles({ name: "vida-talk-1.toml", mimeType: "text/plain", buffer: Buffer.from(STEPS) });
  await sent.reads("title", "At slide 1 of 2");
  const stored = await sent.stored();
  assert.equal(stored["/documents/vida-talk-1.toml"], mine);
  assert.equal(Object.keys(stored).filter((it) => it.startsWith("/documents/")).length, 3);

  await openRecent(sent, /^Life 31×31/);
  await sent.status("population 1");
  await openRecent(sent, "Remove vida-talk-2.toml");
  await sent.reads("#notice", "removed");
  assert.ok(!("/documents/vida-talk-2.toml" in (await sent.stored())));
  await sent.page.getByRole("button", { name: "Undo", exact: true }).last().dispatchEvent("click");
  await sent.page.getByRole("button", { name: /^vida-talk-2.toml/ }).dispatchEvent("click");
  await sent.reads("title", "At slide 1 of 3");
});

test("what version 1 stored is carried over", async () => {
  function script() {
    if (localStorage.length > 0) return;
    const store = (name, text) => localStorage.setItem(`vida:${name}`, `1790000000000 ${text}`);
    store("/settings/settings.toml", 'deck = "/documents/vida-talk-1.toml"\nversion = 1\n');
    store("/documents/vida-talk-1.toml", 'version = 2\n[[slide]]\npattern = "glider"\n[[slide]]\npattern = "pulsar"\n');
    store("/data/windows/1790000000000000-7.toml", 'version = 2\n[[slide]]\ncells = "7o!"\nstop-after = 0\n');
  }
  const tab = await open("", { ...STILL, script });
  await tab.status("population 7");
  await tab.reads("title", "At slide 1 of 2");
  assert.ok("/documents/vida-talk-1.toml" in (await tab.stored()));
  await tab.page.keyboard.press("F5");
  await tab.status("population 5");
});

test("a reload of either tab returns to the same step, still presenting", async () => {
  const tab = await open(linkToSteps(), STILL);
  await tab.status("population 5");
  const [presenter] = await Promise.all([tab.page.waitForEvent("popup"), tab.page.keyboard.press("F4")]);
  await presenter.locator("canvas").waitFor();
  await tab.page.keyboard.press("PageDown");
  await tab.status("Generation 2,");
  for (const [page, generation, step] of [[tab.page, 7, 1], [presenter, 10, 2]]) {
    await presenter.evaluate(() => document.querySelector("canvas").classList.add("old"));
    await page.reload();
    await presenter.locator("canvas:not(.old)").waitFor();
    await tab.reads("title", `Presenting slide 1 of 2, step ${step} of 3`);
    await tab.status("Generation");
    await presenter.keyboard.press("PageDown");
    await tab.status(`Generation ${generation},`);
  }
});

test("on a phone, Back closes the sheet, and only a finger that means to draw does", async () => {
  const tab = await open("#soup=0&size=30&stop-after=0", phone(390, 844));
  await tab.status("population 0");
  await tab.press("More");
  await tab.press("Rule: Life");
  await tab.press("Rule");
  await tab.page.locator("#keyboard:focus").waitFor({ state: "attached" });
  await tab.page.touchscreen.tap(195, 200);
  await tab.page.locator("canvas:focus").waitFor();
  await tab.page.evaluate(() => history.back());
  await tab.control("Rule").waitFor({ state: "detached" });

  const session = await tab.context.newCDPSession(tab.page);
  const touch = (type, ...places) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y], id) => ({ id, x, y })) });
  await touch("touchStart", [150, 400]);
  await touch("touchMove", [150, 370]);
  await tab.status(/population [1-9]/);
  await touch("touchStart", [150, 370], [250, 500]);
  await touch("touchMove", [100, 200], [300, 700]);
  await touch("touchEnd");
  await tab.status(/population 0$/);
  // The world now lies under the counters.
  await tab.page.touchscreen.tap(60, 30);
  await tab.page.touchscreen.tap(195, 400);
  await tab.status(/population [1-9]/);
  assert.match(await tab.status("population"), /population 1$/);

  const { x, y } = await tab.control("More").boundingBox();
  await touch("touchStart", [x + 20, y + 20]);
  await tab.frames();
  await tab.page.evaluate(() => {
    for (const until = performance.now() + 1500; performance.now() < until; );
  });
  await touch("touchEnd");
  await tab.control("Rule").waitFor({ state: "attached" });
});
