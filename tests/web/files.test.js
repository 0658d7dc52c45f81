import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { LAPTOP, SITE, run, scratch, suite, summary, vida } from "./browser.js";

const open = suite();
const CAPTION = "</script><script>console.log(1)</script>";
const TALK = `version = 1
[[slide]]
caption = "${CAPTION}"
pattern = "pulsar"
stop-after = 0
seconds = 0.1
[[slide]]
pattern = "glider"
stop-after = 0
seconds = 0.1
`;

async function pick(tab, name, buffer) {
  const [picker] = await Promise.all([tab.page.waitForEvent("filechooser"), tab.page.keyboard.press("Control+O")]);
  await picker.setFiles({ name, mimeType: "application/octet-stream", buffer });
}

test("files open by picker, drop and paste, and save as downloads", async () => {
  const tab = await open("#pattern=block&stop-after=0", { ...LAPTOP, reducedMotion: "reduce" });
  await tab.status("population 4");
  await pick(tab, "row.rle.gz", gzipSync("x = 7, y = 1\n7o!"));
  await tab.status("population 7");
  await pick(tab, "notes.txt", Buffer.from("hello there"));
  await tab.status("Cannot open notes.txt: this is not a pattern file");
  await tab.page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["OOO\n.O.\nO.O\n"], "six.cells"));
    document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await tab.status(/^Generation 0, population 6$/);
  await tab.page.evaluate(() => navigator.clipboard.writeText("x = 9, y = 1, rule = B2/S\n9o!"));
  await tab.page.keyboard.press("Control+V");
  await tab.status("population 9");

  const saved = await tab.download(() => tab.page.keyboard.press("Control+S"));
  assert.match(readFileSync(saved, "utf8"), /rule = B2\/S\n9o!/);
  await tab.page.evaluate(() => navigator.clipboard.writeText(""));
  await tab.page.keyboard.press("Control+A");
  await tab.page.keyboard.press("Control+C");
  await tab.reads("#notice", "Copied");
  assert.match(await tab.page.evaluate(() => navigator.clipboard.readText()), /9o!/);
});

test("pictures, GIFs, videos and sequences are exported", async () => {
  const tab = await open("#pattern=block&stop-after=0");
  await tab.status("population 4");
  await pick(tab, "talk.toml", Buffer.from(TALK));
  await tab.status("population 48");
  async function exported(...choices) {
    for (const name of choices) {
      await tab.activate(name);
      await tab.control(name).and(tab.page.locator("[aria-pressed=true]")).waitFor({ state: "attached" });
    }
    return tab.download(() => tab.activate("Export…"));
  }
  assert.equal(summary(await exported("Export", "360"), "--generations", "0").population, 48);
  const facts = "-v error -count_frames -of csv=p=0 -show_entries stream=codec_name,width,height,nb_read_frames";
  for (const [format, codec] of [["GIF", "gif"], ["MP4", "h264"], ["WebM", "vp9"]]) {
    assert.equal(run("ffprobe", ...facts.split(" "), await exported("Deck", format)), `${codec},640,360,6`);
  }
  assert.match(run("python3", "-m", "zipfile", "-l", await exported("PNG")), /vida-0001.png.*vida-0006.png/s);
});

test("a model is the same as the native program's, and every kind of cell can be drawn", async () => {
  const world = "rule=4/4/5/M&size=12&seed=5&generations=3&colouring=age&slice=y:0.3";
  const tab = await open(`#${world}&shape=round&stop-after=0`, { viewport: { width: 700, height: 500 } });
  await tab.status("Generation 3,");
  for (const name of ["Export", "Model", "VOX"]) {
    await tab.activate(name);
    await tab.control(name).and(tab.page.locator("[aria-pressed=true]")).waitFor({ state: "attached" });
  }
  const saved = await tab.download(() => tab.activate("Export…"));
  const flags = [...new URLSearchParams(world)].flatMap(([key, value]) => [`--${key}`, value]);
  vida("render", ...flags, "--output", "native.vox");
  assert.deepEqual(readFileSync(saved), readFileSync(path.join(scratch, "native.vox")));

  // The console says if a shader is refused.
  for (const look of ["view=stack&colouring=kind&translucent", "rule=B2/S34H&colouring=age&explain"]) {
    await tab.follow(`#size=12&generations=7&${look}&stop-after=0`);
    await tab.status("Generation 7,");
    await tab.frames();
  }
});

test("a talk as one file plays offline and stays awake, and the page saves itself the same way", async () => {
  function script() {
    window.locks = 0;
    navigator.wakeLock.request = async () => (window.locks++, { release: async () => window.locks-- });
  }
  async function play(file) {
    const tab = await open(pathToFileURL(file).href, { ...LAPTOP, offline: true, script });
    await tab.status("population 48");
    await tab.reads("#notice", CAPTION);
    // The first press starts the paused slide, and the second leaves it.
    await tab.page.keyboard.press("PageDown");
    await tab.page.keyboard.press("PageDown");
    await tab.status("population 5");
    await tab.reads("title", "Presenting slide 2 of 2");
    await tab.page.waitForFunction(() => document.fullscreenElement && window.locks === 1);
    await tab.page.keyboard.press("Escape");
    await tab.page.waitForFunction(() => !document.fullscreenElement && window.locks === 0);
    return tab;
  }
  writeFileSync(path.join(scratch, "talk.toml"), TALK);
  vida("render", "talk.toml", "--output", "made.html", "--site", SITE);
  const made = await play(path.join(scratch, "made.html"));
  await made.page.waitForFunction(() => JSON.parse(history.state.visit).place.slide === 1);
  await made.page.reload();
  await made.status("population 5");
  await made.reads("title", "Presenting slide 2 of 2");
  await made.page.keyboard.press("Escape");
  await made.activate("Export");
  await play(await made.download(() => made.activate("Save as a page…")));

  const hosted = await open(vida("link", "talk.toml").replace(/.*#/, "#"));
  await hosted.status("population 48");
  await hosted.activate("Export");
  await play(await hosted.download(() => hosted.activate("Save as a page…")));
});
