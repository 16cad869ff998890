package io.lanner.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Debian's Chromium, used as a person would: by the words on the page. */
final class Chromium implements AutoCloseable {
    private static final File DRIVER = new File("/usr/bin/chromedriver");
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final ChromeDriver driver;

    Chromium() {
        assumeTrue(
                DRIVER.exists() || Boolean.parseBoolean(System.getenv("CI")),
                "The package chromium-driver is not installed");
        ChromeOptions options = new ChromeOptions()
                .setBinary("/usr/bin/chromium")
                .addArguments(
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1280,900");
        driver = new ChromeDriver(
                new ChromeDriverService.Builder().usingDriverExecutable(DRIVER).build(), options);
    }

    void open(String url) {
        driver.get(url);
    }

    /** Replaces what a field holds. The selector is CSS. */
    void type(String field, String keys) {
        retry(() -> {
            driver.findElement(By.cssSelector(field)).clear();
            driver.findElement(By.cssSelector(field)).sendKeys(keys);
        });
    }

    void click(String label) {
        retry(() -> driver.findElement(By.xpath("(//a|//button)[. = \"" + label + "\"]"))
                .click());
    }

    /** Accepts the question that is open, and returns it. */
    String agree() {
        String question = driver.switchTo().alert().getText();
        driver.switchTo().alert().accept();
        return question;
    }

    void awaitText(String... texts) {
        retry(() -> assertThat(text()).contains(texts));
    }

    String text() {
        return driver.findElement(By.tagName("body")).getText();
    }

    int count(String elements) {
        return driver.findElements(By.cssSelector(elements)).size();
    }

    /** Returns the errors since the last call: a script's, and anything that the page's policy blocked. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    void screenshot(String name) throws IOException {
        Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }

    /** A refresh can replace an element between finding and using it. */
    private static void retry(Runnable step) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(TIMEOUT)
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(step::run);
    }
}
