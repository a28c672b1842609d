//! Headless Chromium, driven through ChromeDriver by the W3C WebDriver protocol.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{env, fs, io, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

/// The protocol's codes for keys.
pub const ENTER: char = '\u{e007}';
pub const ESCAPE: char = '\u{e00c}';
pub const RIGHT: char = '\u{e014}';
pub const DOWN: char = '\u{e015}';

/// Keeps the browser from looking for updates and accounts.
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --disable-smooth-scrolling";

pub struct Browser {
    driver: Child,
    /// The address of the session.
    session: String,
}

impl Browser {
    /// Without `chromedriver`, says that the test is skipped.
    pub fn start() -> Option<Self> {
        let started = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let Ok(mut driver) = started else {
            let test = thread::current().name().unwrap_or_default().to_owned();
            // Written directly, since the test harness hides what `eprintln!` prints.
            let _ = writeln!(io::stderr(), "{test}: SKIPPED: no `chromedriver` command");
            return None;
        };
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port =
            |line: String| Some(line.split_once("successfully on port ")?.1.replace('.', ""));
        let session = format!("http://127.0.0.1:{}/session", lines.find_map(port).unwrap());
        let mut browser = Self { driver, session };
        let mut flags: Vec<_> = FLAGS.split_whitespace().collect();
        // Chromium refuses to run as root with its sandbox.
        let user = Command::new("id").arg("-u").output();
        flags.extend(user.is_ok_and(|user| user.stdout == b"0\n").then_some("--no-sandbox"));
        let options = json!({ "goog:chromeOptions": { "args": flags } });
        let session = browser.post("", json!({ "capabilities": { "alwaysMatch": options } }));
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        Some(browser)
    }

    #[track_caller]
    pub fn post(&self, command: &str, body: Value) -> Value {
        let request = minreq::post(format!("{}{command}", self.session)).with_timeout(300);
        let response = request.with_body(body.to_string()).send().unwrap();
        let mut answer: Value = response.as_str().unwrap().parse().unwrap();
        assert_eq!(response.status_code, 200, "{command}: {}", answer["value"]["message"]);
        answer["value"].take()
    }

    /// A command of Chromium's own DevTools protocol.
    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post("/goog/cdp/execute", json!({ "cmd": command, "params": parameters }))
    }

    pub fn resize(&self, (width, height): (u32, u32)) {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", size);
    }

    pub fn open(&self, page: &Path) {
        self.post("/url", json!({ "url": format!("file://{}", page.display()) }));
    }

    /// The value of an expression, once the page has been drawn. It may use `helpers.js`.
    #[track_caller]
    pub fn value(&self, expression: &str) -> Value {
        let helpers = include_str!("helpers.js");
        let script = format!("{helpers}; return drawn().then(() => {expression})");
        self.post("/execute/sync", json!({ "script": script, "args": [] }))
    }

    /// Scrolls to the element that an expression gives, and clicks near its start so many times.
    pub fn click(&self, element: &str, times: usize) {
        let clicks = [mouse("pointerDown"), mouse("pointerUp")].into_iter().cycle().take(2 * times);
        self.point([self.move_to(element, 0)].into_iter().chain(clicks).collect());
    }

    /// Drags from near the start of an element, so many pixels to the right.
    pub fn drag(&self, element: &str, pixels: i64) {
        let [from, to] = [0, pixels].map(|offset| self.move_to(element, offset));
        self.point(vec![from, mouse("pointerDown"), to, mouse("pointerUp")]);
    }

    fn move_to(&self, element: &str, offset: i64) -> Value {
        let point = self.value(&format!("pointAt({element})"));
        json!({ "type": "pointerMove", "x": point[0].as_i64().unwrap() + offset, "y": point[1] })
    }

    fn point(&self, actions: Vec<Value>) {
        let device = json!({ "type": "pointer", "id": "mouse", "actions": actions });
        self.post("/actions", json!({ "actions": [device] }));
    }

    pub fn press(&self, key: char) {
        let actions = ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
        let device = json!({ "type": "key", "id": "keyboard", "actions": actions });
        self.post("/actions", json!({ "actions": [device] }));
    }

    /// Saves a picture of the window in the folder `ABSINT_SCREENSHOTS`, if that is set.
    pub fn screenshot(&self, name: &str) {
        self.save("Page.captureScreenshot", &format!("{name}.png"));
    }

    /// Likewise, the page as it prints.
    pub fn print(&self, name: &str) {
        self.save("Page.printToPDF", &format!("{name}.pdf"));
    }

    fn save(&self, command: &str, name: &str) {
        let Some(folder) = env::var_os("ABSINT_SCREENSHOTS") else { return };
        let answer = self.devtools(command, json!({}));
        let bytes = BASE64_STANDARD.decode(answer["data"].as_str().unwrap()).unwrap();
        fs::write(Path::new(&folder).join(name), bytes).unwrap();
    }
}

fn mouse(action: &str) -> Value {
    json!({ "type": action, "button": 0 })
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Ending the session closes the browser.
        let _ = minreq::delete(&self.session).with_timeout(60).send();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
