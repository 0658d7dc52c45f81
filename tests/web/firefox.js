// The system's own Firefox. Playwright drives only a build of its own, so this uses Puppeteer.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";

import puppeteer from "puppeteer-core";

import { LAPTOP, PATIENCE, find, serve } from "./browser.js";

/** Calls `visit` with an empty tab and the site's address. The page must throw no error. */
export async function inFirefox(visit) {
  // Its WebGPU needs a display.
  const display = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
  const [[number], site] = await Promise.all([once(display.stdout, "data"), serve()]);
  let browser;
  try {
    browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: find("FIREFOX", "firefox-esr", "firefox"),
      headless: false,
      defaultViewport: LAPTOP.viewport,
      env: { ...process.env, DISPLAY: `:${parseInt(number)}` },
      extraPrefsFirefox: {
        "dom.webgpu.enabled": true,
        "gfx.webgpu.ignore-blocklist": true,
        "dom.webgpu.allow-present-without-readback": false,
        "intl.accept_languages": "en-GB",
      },
    });
    const [page, errors] = [await browser.newPage(), []];
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => errors.push(error.message));
    await visit(page, site.address);
    assert.deepEqual(errors, []);
  } finally {
    await browser?.close();
    site.stop();
    display.kill();
  }
}
