import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.serviceworker } } },
  { files: ["{scripts,tests}/**", "web/pdf-node.js"], languageOptions: { globals: globals.node } },
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      // Playwright reads a fixture's needs from that pattern, even when it has none.
      "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }],
    },
  },
];
