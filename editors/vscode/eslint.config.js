const js = require("@eslint/js");

module.exports = [
  { ignores: ["dist"] },
  js.configs.recommended,
  // The type checker finds undefined names.
  {
    languageOptions: { sourceType: "commonjs" },
    rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" },
  },
];
