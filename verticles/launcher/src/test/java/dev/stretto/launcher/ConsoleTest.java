package dev.stretto.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Drives the console in Chromium. Finding an element waits for it to appear. */
@Tag("browser")
class ConsoleTest {
  private static ChromeDriver browser;

  @BeforeAll
  static void openBrowser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
    browser.manage().timeouts().implicitlyWait(Duration.ofSeconds(60));
  }

  @AfterAll
  static void closeBrowser() {
    browser.quit();
  }

  @AfterEach
  void thePageReportedNoError() {
    assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
  }

  @Test
  void aSubmittedQueryShowsItsRowsAndItsStagesFinish() {
    submit("SELECT count(DISTINCT custkey) FROM tpch.sf1.orders WHERE custkey % 1000 = 1");
    find("//td[@class='number' and .='100']");

    browser.findElement(By.id("details")).click();

    find("//*[@id='query-state' and .='finished']");
    assertThat(browser.findElements(By.cssSelector(".stage")))
        .hasSizeGreaterThan(1)
        .allMatch(stage -> stage.getDomAttribute("class").contains("finished"));
    browser.findElement(By.cssSelector(".stage")).sendKeys(Keys.ENTER);
    assertThat(find("//h2[starts-with(., 'Stage 0')]/../pre").getText()).contains("Output");
  }

  @Test
  void aRunningQueryCanBeCancelled() {
    submit("SELECT sum(quantity) FROM tpch.sf1000.lineitem");
    browser.findElement(By.id("details")).click();
    browser.findElement(By.cssSelector(".task.running[data-stage]"));

    browser.findElement(By.id("cancel")).click();

    find("//*[@id='query-state' and .='canceled']");
    browser.findElement(By.linkText("Queries")).click();
    assertThat(find("//tr[contains(., 'sf1000')]").getText()).contains("canceled");
  }

  @Test
  void sqlAndDataStayText() {
    submit("SELECT '<img src=x>' AS \"<b>\", 9007199254740993");

    assertThat(find("//td[.='<img src=x>']/..").getText()).contains("9007199254740993");
    browser.findElement(By.linkText("Queries")).click();
    assertThat(find("//td[contains(@class, 'clipped') and contains(., 'img')]").getText())
        .contains("<img src=x>");
    assertThat(browser.executeScript("return document.querySelectorAll('img, b').length"))
        .isEqualTo(0L);
  }

  @Test
  void theClusterPageListsBothWorkers() {
    browser.get(TestCluster.twoWorkers().uri() + "/ui/#/cluster");

    assertThat(TestCluster.twoWorkers().workers())
        .allSatisfy(
            worker ->
                assertThat(find("//tr[td='" + worker.id() + "']").getText()).contains("active"));
  }

  private static void submit(String sql) {
    browser.get(TestCluster.twoWorkers().uri() + "/ui");
    browser.findElement(By.linkText("SQL")).click();
    find("//div[not(@hidden)]/form/textarea").sendKeys(sql, Keys.chord(Keys.CONTROL, Keys.ENTER));
  }

  private static WebElement find(String xpath) {
    return browser.findElement(By.xpath(xpath));
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new AssertionError(program + " is not on PATH"));
  }
}
