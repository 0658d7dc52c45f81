// Starts the program, or says why it cannot run. scripts/web puts this after the other scripts.

async function start() {
  // A single-file talk has its own language, which is declared after the first script.
  chooseLanguage();
  if (!navigator.gpu) return page.showFailure("", true);

  const [program, loading] = [files.ofSite("vida.wasm"), storage.load()];
  try {
    await wasm_bindgen({ module_or_path: program });
  } catch (error) {
    // A truncated download, or an error page in its place, is not valid WebAssembly.
    const hasArrived = await program.then((it) => WebAssembly.validate(it), () => false);
    if (hasArrived) throw error;
    return showFailedDownload();
  }
  const talk = files.isPacked ? await (await files.request("talk.toml")).text() : undefined;
  await Promise.all([loading, locks.refresh()]);
  input.listen(wasm_bindgen.wake);
  wasm_bindgen.start(location.href, talk, document.getElementById("site")?.lang ?? "", visits.present());
  page.canvas().focus();
  if (!files.isPacked) navigator.serviceWorker?.register("worker.js").catch(() => {});
}

start().catch((error) => page.showFailure(String(error), false));
