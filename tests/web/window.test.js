import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";

import { LAPTOP, counts, launch, suite, summary } from "./browser.js";

const generationIn = (status) => status.match(/Generation ([\d,]+)/)[1].replaceAll(",", "");

describe("with WebGPU", () => {
  const open = suite();

  test("the keyboard alone draws and reaches the controls, and all returns after a reload", async () => {
    const tab = await open("#soup=0&size=31&stop-after=0");
    const keys = async (text) => {
      for (const key of text.split(" ")) await tab.page.keyboard.press(key, { delay: 100 });
    };
    await tab.status("population 0");
    await keys("Control+ArrowUp Enter");
    await tab.status("population 1");
    await keys("Control+Shift+ArrowRight Control+Shift+ArrowRight");
    await tab.status("population 3");
    for (const name of ["Set up", "Explore", "Talk"]) {
      await keys("Tab");
      const id = await tab.control(name).getAttribute("id");
      await tab.page.locator(`canvas[aria-activedescendant=${id}]`).waitFor();
    }
    await keys("Enter");
    await tab.control("Add a slide").waitFor({ state: "attached" });
    await keys("Escape t ArrowRight");
    await tab.status("Generation 1, population 3");
    await tab.hasStored("generations = 1");
    await keys("F2");
    await tab.reads("#notice", "only in this browser");
    await tab.reads("title", "At slide 1 of 1");

    await tab.hasStored("vida-talk-1.toml");
    await tab.page.reload();
    await tab.status("Generation 1, population 3");
    await tab.reads("title", "At slide 1 of 1: Life 31×31");
    assert.match(await tab.page.evaluate(() => localStorage["vida:/settings/settings.toml"]), /trails = true/);
    const { world } = JSON.parse(await tab.page.evaluate(() => history.state.visit));
    await tab.hasStored(`${world}.given.toml`);
    await tab.page.goto("about:blank");
    await tab.follow("");
    await tab.status("Generation 1, population 3");
  });

  test("with no storage it says so, and a deck can still be made, captioned and saved", async () => {
    function script() {
      Storage.prototype.setItem = IDBFactory.prototype.open = () => {
        throw new DOMException("full", "QuotaExceededError");
      };
    }
    const tab = await open("#pattern=block&stop-after=0", { ...LAPTOP, script });
    await tab.status(/storage is full or blocked.*population 4/);
    await tab.page.keyboard.press("F2");
    await tab.press("Caption");
    await tab.page.waitForFunction(() => document.activeElement.tagName === "INPUT");
    await tab.page.keyboard.type("¿Año?", { delay: 400 });
    await tab.page.keyboard.press("Enter");
    await tab.reads("#notice", "¿Año?");
    assert.match(readFileSync(await tab.download(() => tab.press("Save as…")), "utf8"), /caption = "¿Año\?"/);
  });

  test("it says when a world settles, and takes a census", async () => {
    const tab = await open("#size=48&seed=5&speed=max");
    const world = ["--size", "48", "--seed", "5"];
    const said = await tab.status("Generation");
    const native = summary(...world, "--generations", generationIn(said));
    assert.equal(said, counts(native));
    await tab.page.keyboard.press("Space");
    await tab.page.keyboard.press("c");
    await tab.control("Block").waitFor({ state: "attached" });
  });

  test("a hidden tab stands still, and a lost device is recovered", async () => {
    function script() {
      const { requestDevice } = GPUAdapter.prototype;
      GPUAdapter.prototype.requestDevice = async function (options) {
        return (window.device = await requestDevice.call(this, options));
      };
      const { submit } = GPUQueue.prototype;
      GPUQueue.prototype.submit = function (commands) {
        window.lastSubmission = performance.now();
        submit.call(this, commands);
      };
      window.hide = (value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      };
    }
    const tab = await open("#rule=B34/S34&size=64&seed=2", { ...LAPTOP, script });
    await tab.status("Running");
    await tab.page.evaluate(() => window.hide(true));
    await tab.page.waitForFunction(() => performance.now() - window.lastSubmission > 2000);
    await tab.page.evaluate(() => window.hide(false));
    await tab.page.keyboard.press("Space");
    const generation = generationIn(await tab.status("Generation"));
    await tab.hasStored("stop-after = 0");

    await tab.page.evaluate(() => window.device.destroy());
    await tab.page.keyboard.press("Shift+ArrowLeft");
    await tab.status(new RegExp(`The GPU was reset.*Generation ${generation},`));
    await tab.page.keyboard.press("ArrowRight");
    const next = ["--rule", "B34/S34", "--size", "64", "--seed", "2", "--generations", `${+generation + 1}`];
    await tab.status(counts(summary(...next)));
  });
});

describe("with no WebGPU", () => {
  const open = suite(() => launch(["--disable-gpu"]));

  test("the page says so, names the browsers that have it and shows a picture", async () => {
    const script = () => delete Navigator.prototype.gpu;
    for (const [options, said] of [
      [{ script }, "This browser has no WebGPU"],
      [{ locale: "es" }, "Este navegador no tiene WebGPU"],
    ]) {
      const tab = await open("", options);
      await tab.status(said);
      assert.match(await tab.page.locator("#cover").innerText(), /Chrome.*Edge.*Safari.*Firefox/s);
      await tab.page.waitForFunction(() => document.querySelector("#cover img").naturalWidth > 0);
      // That much is the browser's own.
      tab.complaints.splice(0, Infinity, ...tab.complaints.filter((it) => !it.includes("No available adapters")));
    }
  });
});
