require("@playwright/test").test("stocks the shop", () => {});
