import { readFileSync } from "node:fs";
import { estimate, natures, simulate } from "credal";
import { estimateFile } from "credal/io";
import { describe, expect, test } from "vitest";
import { EXAMPLES } from "../../playground/examples.ts";
import { browserSkipReason } from "./chromium.js";
import {
  createFile,
  getText,
  getVerdict,
  openPlayground,
  page,
  submitField,
  usePlayground,
  WEATHER,
  waitForError,
  waitForStatus,
  waitForText,
} from "./playground-page.js";

const MARKUP = "</text></svg><img src=x onerror=alert(1)>";

describe.skipIf(browserSkipReason)("the playground", () => {
  usePlayground();

  test("an estimate grows in stages, and ends as it does in Node", async () => {
    await openPlayground({ trials: "1e6", seed: "5" });
    await waitForStatus("Running");
    await waitForStatus("Done: 1,000,000 trials");
    expect([await page.isVisible("#loaded"), await page.isVisible("#reproduction")]).toEqual([false, true]);
    const coin = simulate(natures.periodic(0.6, 0.4), { trials: 1e6, seed: 5 });
    expect(await getText(".headline")).toBe(getVerdict(estimate(coin)));
    expect(await page.locator("#estimating svg").count()).toBe(5);
  });

  test("every example runs, and all but the fair coin have a discovery", async () => {
    await openPlayground();
    await page.selectOption("#example", { index: 1 });
    await waitForStatus("Done: read glibc-rand.bin");
    expect(await getText(".discoveries code")).toContain("parity([3,31]");
    for (const { title, settings } of EXAMPLES.slice(1)) {
      await page.selectOption("#example", title);
      expect(await page.inputValue("[name=nature]")).toBe(settings.nature);
      await submitField("trials", "1e5");
      await waitForStatus("Done: 100,000 trials");
      expect((await page.locator(".discoveries").count()) > 0, title).toBe(title !== "A fair coin");
    }
  });

  test("Back and Forward restore the runs, with their files", async () => {
    await openPlayground();
    await submitField("trials", "2000");
    await page.setInputFiles("#file", createFile("tosses.txt", "HTTHHHTHTT"));
    await waitForStatus("Done: read tosses.txt");
    await page.click("#close");
    await page.goBack();
    await waitForStatus("Done: read tosses.txt");
    await page.goBack();
    await waitForStatus("Done: 2,000 trials");
    await page.goBack();
    await waitForStatus("Done: 1,000 trials");
    expect(await page.inputValue("[name=trials]")).toBe("1e3");
    await page.goForward();
    await waitForStatus("Done: 2,000 trials");
  });

  test("the URL describes the result, and not a field that has only been edited", async () => {
    await openPlayground();
    await waitForStatus("Done");
    await page.fill("[name=trials]", "5000");
    await page.keyboard.press("Tab");
    await page.press("#beta", "ArrowLeft");
    expect(new URL(page.url()).hash).toBe("#trials=1e3&beta=0.19");
    expect(await getText(".headline")).toContain("1,000 trials");
    await page.press("[name=trials]", "Enter");
    await waitForStatus("Done: 5,000 trials");
    expect(new URL(page.url()).hash).toBe("#trials=5000&beta=0.19");
  });

  test("a number of trials may have thousands separators", async () => {
    await openPlayground({ trials: "1,000,000", rules: "periods(2)" });
    await waitForStatus("Done: 1,000,000 trials");
    expect(await getText("#command")).toContain("--trials 1000000 ");
    await submitField("trials", "1,00");
    await waitForError("Trials: expected a number");
  });

  test("on a phone, the verdict of a chosen file scrolls into view", async () => {
    await openPlayground({}, { viewport: { width: 390, height: 700 } });
    await page.setInputFiles("#file", createFile("tosses.txt", "HTTHHHTHTT"));
    await waitForStatus("Done: read tosses.txt");
    const { y, height } = await page.locator(".headline").boundingBox();
    expect([y >= 0, y + height <= 700]).toEqual([true, true]);
  });

  test("on a phone, an error is in view, directly below its field", async () => {
    await openPlayground({}, { viewport: { width: 390, height: 500 } });
    for (const [name, text] of [
      ["rules", "period("],
      ["nature", "iid(2)"],
    ]) {
      await submitField(name, text);
      await waitForError("expected");
      expect(await page.isVisible("#reproduction")).toBe(false);
      const [field, error] = await Promise.all(
        [`[name=${name}][aria-invalid]`, "#error"].map((selector) => page.locator(selector).boundingBox()),
      );
      expect(error.y - (field.y + field.height)).toSatisfy((gap) => gap >= 0 && gap < 20);
      expect([field.y >= 0, error.y + error.height <= 500]).toEqual([true, true]);
    }
  });

  test("the keyboard edits the rules and moves the sliders, and the URL stores both", async () => {
    await openPlayground();
    const focusByTab = async (name) => {
      for (let tabs = 0; tabs < 20 && !(await page.locator(`[name=${name}]:focus`).count()); tabs++)
        await page.keyboard.press("Tab");
    };
    await focusByTab("rules");
    await page.keyboard.type("periods(3) & after(1)\n");
    await focusByTab("prior");
    for (let step = 0; step < 5; step++) await page.keyboard.press("ArrowRight");
    await focusByTab("beta");
    for (let step = 0; step < 10; step++) await page.keyboard.press("ArrowLeft");
    await page.reload();
    await waitForStatus("Done");
    expect(await getText("#estimating .output")).toContain("the 6 tried");
    expect(await getText("#updating [role=status]")).toContain("1.000 by regular extension, and 1.500 by the cut");
  });

  test("dragging the prior past 2 makes regular extension jump", async () => {
    await openPlayground();
    const before = await page.innerHTML("#updating .plots");
    const slider = page.locator("#prior");
    const { width } = await slider.boundingBox();
    await slider.dragTo(slider, { targetPosition: { x: width - 1, y: 20 } });
    expect(await getText("#updating [role=status]")).toContain("2.900 by regular extension");
    expect(await page.innerHTML("#updating .plots")).not.toBe(before);
    expect(page.url()).toContain("prior=2.9");
  });

  test("a long job on workers can be stopped", async () => {
    await openPlayground({ trials: "1e13" });
    await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBeGreaterThan(1);
    await page.click("#stop");
    await waitForStatus("Stopped");
    const listThreads = () => page.workers().filter((worker) => worker.url().startsWith("blob:"));
    await expect.poll(() => listThreads().length, { timeout: 20_000 }).toBe(0);
    // Chromium can keep listing the page's own worker if it was stopped while starting a thread. It must run nothing.
    const isResponsive = (worker) =>
      Promise.race([worker.evaluate(() => true).catch(() => false), page.waitForTimeout(1000)]);
    expect(await Promise.all(page.workers().map(isResponsive))).not.toContain(true);
  });

  test("a dropped file is read, and no request uploads it", async () => {
    const options = { outcome: "precipitation>0", rules: "month(date)" };
    await openPlayground({ source: "file", ...options });
    await waitForStatus("Choose the file");
    const requests = [];
    page.context().on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
    const dataTransfer = await page.evaluateHandle(
      (contents) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([contents], "weather.csv"));
        return transfer;
      },
      readFileSync(WEATHER, "utf8"),
    );
    await page.dispatchEvent("h1", "drop", { dataTransfer });
    await waitForStatus("Done: read weather.csv");
    expect(await getText(".headline")).toBe(getVerdict((await estimateFile(WEATHER, options)).result));
    expect(requests.filter((request) => !/^GET http:\/\/127\.0\.0\.1:\d+\/[\w-]+\.js$/.test(request))).toEqual([]);
    expect(await getText(".headline")).toContain("P(precipitation>0)");
  });

  test("a file with one outcome gets its verdict, and no plots", async () => {
    await openPlayground();
    await page.setInputFiles("#file", createFile("wet.csv", "sky\nrain\nrain\nrain\n"));
    await waitForStatus("Done: read wet.csv");
    expect(await getText(".headline")).toContain("one distribution could explain these 3 trials");
    expect(await getText(".output:has(table.figures)")).toContain("P(rain)");
    expect(await page.locator("#estimating svg").count()).toBe(0);
  });

  test.each(["nature", "trials", "seed", "rules"])("markup in the URL's %s is rejected as text", async (name) => {
    await openPlayground({ [name]: MARKUP, beta: MARKUP, prior: "99" });
    await waitForError(name);
    expect(await page.inputValue(`[name=${name}]`)).toBe(MARKUP);
    expect(await page.locator("img").count()).toBe(0);
    expect(await getText("#updating [role=status]")).toContain("2.900");
  });

  test("markup in a file's name and labels stays text", async () => {
    await openPlayground({ source: "file", outcome: "label", order: "file", rules: "by(kind), contexts(1)" });
    const rows = Array.from({ length: 600 }, (_, t) => ["<b>x</b>,<i>a", `${MARKUP},<i>b`][t % 2]);
    await page.setInputFiles(
      "#file",
      createFile("<img src=x>.csv", [`label,kind,${MARKUP}`, ...rows.map((row) => `${row},<b>`)].join("\n")),
    );
    await waitForStatus("Done: read <img src=x>.csv");
    expect(await getText("#estimating .plots")).toContain("<i>");
    expect(await getText(".output:has(table.figures)")).toContain("<b>x</b>");
    expect(await page.locator("img, b, i").count()).toBe(0);
  });

  test("the comparison finds the same counts, and gives both speeds", async () => {
    await openPlayground();
    await page.click("#comparing button");
    await waitForText("#comparing [role=status]", "counts");
    expect(await getText("#comparing [role=status]")).toMatch(
      /same counts.*credal: [\d,.]+ million.*TypeScript: [\d,.]+ million/s,
    );
  });

  test("a phone needs no horizontal scrolling", async () => {
    await openPlayground({}, { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true });
    await waitForStatus("Done");
    await page.tap("#beta");
    expect(await getText("label[for=beta]")).toBe("β = 0.50");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
