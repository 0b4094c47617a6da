//! Stores for the tests to review.

use extract_core::Document;
use extract_core::engine::Engine;
use extract_core::engine::model::Scripted;
use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use serde_json::{Value, json};

use crate::desk::{Desk, read_bill};
use crate::documents::{Bill, bill, reply, wrong_total};

/// Text that would act, were it read as markup or by a shell.
pub const ACTIVE: &str = "</script><!--<script><img src=x onerror=\"document.title='ran'\"> $(touch ran) `touch ran` \
                          '; touch ran; ' \\' !! &amp;";

pub fn empty() -> Desk {
    Desk::new(0, read_bill)
}

pub fn engine<T: Document>(desk: &Desk, store: &str) -> Engine<T> {
    Engine::new(Sqlite::open(desk.path(store)).unwrap())
}

/// Extracts each input under its id, with its reply.
pub fn fill<T: Document>(engine: Engine<T>, documents: Vec<(String, Input, String)>) {
    let engine = engine
        .with_model(documents.iter().fold(Scripted::new().with_files(), |script, (.., reply)| script.reply(reply)));
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        for (id, input, _) in documents {
            engine.extract(&id, input, "robot").await.unwrap();
        }
    });
}

/// Bills `b0`, `b1` and so on, of which every third, from `b2`, has a wrong total.
pub fn bills(count: usize) -> Desk {
    let desk = empty();
    let answer = |number| if number % 3 == 2 { wrong_total(number) } else { reply(number) };
    let bills = (0..count).map(|number| (format!("b{number}"), Input::text(bill(number)), answer(number)));
    fill(engine::<Bill>(&desk, "records.db"), bills.collect());
    desk
}

/// One bill with a wrong total, whose source, note and id hold [`ACTIVE`].
pub fn active(desk: &Desk, store: &str) {
    let (id, text) = (format!("-{ACTIVE}"), format!("Café 請求書 🧾\r\n{ACTIVE}\n\u{c}{}Paid 4.00\n", bill(1)));
    let answer = wrong_total(1).replace("null", &json!(ACTIVE).to_string());
    fill(engine::<Bill>(desk, store), vec![(id, Input::text(text), answer)]);
}

/// An image of one pixel, with a layout that has the total in the page's lower right quarter.
pub fn scan() -> Desk {
    use base64::Engine as _;
    let pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
    let word = json!({"content": "9.50", "polygon": [4, 4, 8, 4, 8, 8, 4, 8], "span": {"offset": 0, "length": 4}});
    let page =
        json!({"pageNumber": 1, "width": 8, "height": 8, "words": [word], "spans": [{"offset": 0, "length": 4}]});
    let desk = empty();
    desk.write("scan.png", base64::engine::general_purpose::STANDARD.decode(pixel).unwrap());
    desk.write("scan.layout.json", json!({"content": "9.50", "pages": [page]}).to_string());
    let input = Input::read(desk.path("scan.png")).unwrap();
    fill(engine::<Bill>(&desk, "records.db"), vec![("scan".to_owned(), input, reply(1))]);
    desk
}

pub fn page(desk: &Desk) -> String {
    std::fs::read_to_string(desk.path("review.html")).unwrap()
}

/// The page's blocks of data of one class.
pub fn blocks(desk: &Desk, class: &str) -> Vec<Value> {
    let (page, start) = (page(desk), format!(r#"<script type="application/json" class="data-{class}">"#));
    let blocks = page.split(&start).skip(1).map(|rest| rest.split("</script>").next().unwrap());
    blocks.map(|block| serde_json::from_str(block).unwrap()).collect()
}
