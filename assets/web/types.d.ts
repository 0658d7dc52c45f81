/** What wasm-bindgen makes of src/page.rs and src/platform/web/input.rs. */
declare const wasm_bindgen: {
  (options: { module_or_path: Promise<Uint8Array> }): Promise<unknown>;
  start(address: string, talk: string | undefined, language: string, visit: string): void;
  wake(): void;
};

/** What an entry of the browser's history holds. */
interface Entry {
  /** It is the same for an entry and for that of a sheet above it. */
  key: number;
  isSheet?: boolean;
  /** As src/app/visit.rs writes it. */
  visit?: string;
}

/** These are in index.html. */
declare function showFailedDownload(): void;
declare function chooseLanguage(): void;

/** As src/platform/web/controls.rs writes it. */
interface Control {
  id: string;
  role: string;
  label: string;
  bounds: [left: number, top: number, width: number, height: number];
  isPressed: boolean | null;
  value: string | null;
  isMultiline: boolean;
  hasFocus: boolean;
}

interface Navigator {
  deviceMemory?: number;
}
