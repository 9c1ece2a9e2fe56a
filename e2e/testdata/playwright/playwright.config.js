const { ADDRESS, SHELL_BROWSER, FULL_BROWSER, REPORTER_OPTIONS = "{}" } = process.env;

module.exports = {
  timeout: 150_000,
  workers: 2,
  fullyParallel: true,
  preserveOutput: "failures-only",
  reporter: [["line"], ["json", { outputFile: "results.json" }], ["browserproof/reporter", JSON.parse(REPORTER_OPTIONS)]],
  use: { baseURL: ADDRESS, launchOptions: { executablePath: SHELL_BROWSER } },
  projects: [
    { name: "shell", testMatch: ["page.spec.mjs", "calls.spec.mjs"] },
    { name: "full", testMatch: "page.spec.mjs", use: { launchOptions: { executablePath: FULL_BROWSER } } },
    { name: "outcomes", testMatch: "outcomes.spec.js", retries: 1 },
    { name: "setup", testMatch: "shop.setup.js" },
    { name: "shop", testMatch: "shop.spec.ts", dependencies: ["setup"] },
    { name: "gitea", testMatch: "gitea.spec.js" },
  ],
};
