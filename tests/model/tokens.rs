//! What is reserved for a prompt, and what its tokens cost.

use footnote::model::{Chat, ModelInfo, most_tokens};
use serde_json::{Value, json};

use crate::{provider::*, support::HttpReply};

/// Each with its highest count by the tokenizers of GPT-4, GPT-4o, Claude 2, Gemma 3, Llama 2 and 3, Qwen 3,
/// DeepSeek V3 and SmolLM2.
const COUNTED: &[(&str, u64)] = &[
    ("The harbour empties twice a day, and the boats settle on the mud until the water returns.", 21),
    ("Satama tyhjenee kahdesti vuorokaudessa, ja veneet lepäävät mudassa odottaen nousuvettä.", 38),
    ("Bandari hukauka mara mbili kwa siku, na mashua hukaa matopeni mpaka maji yarudi.", 34),
    ("Bến cảng cạn nước hai lần mỗi ngày, và thuyền nằm trên bùn chờ nước lên.", 62),
    ("Гавань пустеет дважды в сутки, и лодки ложатся на ил до возвращения воды.", 54),
    ("Το λιμάνι αδειάζει δύο φορές την ημέρα και οι βάρκες κάθονται στη λάσπη.", 82),
    ("يجف الميناء مرتين في اليوم وتستقر القوارب على الطين حتى يعود الماء.", 60),
    ("बंदरगाह दिन में दो बार खाली होता है और नावें कीचड़ पर टिक जाती हैं।", 76),
    ("துறைமுகம் நாளுக்கு இருமுறை வற்றுகிறது, படகுகள் சேற்றில் நிற்கின்றன.", 126),
    ("ท่าเรือแห้งวันละสองครั้ง และเรือจอดอยู่บนโคลน", 85),
    ("港は一日に二度干上がり、船は泥の上で潮を待ちます。", 43),
    ("港口每天干涸两次，船只停在泥滩上等待涨潮。", 46),
    ("항구는 하루에 두 번 물이 빠지고 배들은 갯벌에 내려앉는다.", 68),
    ("1950 | 106,818 | 44.3 km² | −0.75%\n2020 | 1,608,139 | 1,341.6 km² | +11.2%", 63),
    ("https://example.org/w/index.php?oldid=90417723&x=q7Zk2Vw9Xc 🌊🌙", 45),
];

fn used(usage: &Value) -> HttpReply {
    HttpReply::json(200, &json!({"choices": [{"message": {"content": "Yes"}}], "usage": usage}))
}

#[test]
fn the_bound_covers_real_counts_and_is_well_under_the_bytes_of_english() {
    for (text, tokens) in COUNTED {
        assert!((*tokens..=text.len() as u64).contains(&most_tokens(text)), "{text}: {}", most_tokens(text));
    }
    let (english, _) = COUNTED[0];
    assert!(most_tokens(english) * 100 <= english.len() as u64 * 55);
}

#[test]
fn a_model_that_once_counts_more_than_was_reserved_is_reserved_a_token_a_byte() {
    let chat = Chat { user: "tides ".repeat(1_000), ..chat() };
    let bench = Bench::new([used(&json!({"prompt_tokens": 5_000, "completion_tokens": 1}))]);
    for _ in 0..2 {
        bench.ask(&chat).unwrap();
    }
    let reserved = bench.heard.worst_cases.borrow();
    assert!(reserved[0].input < 3_200 && reserved[1].input > 6_000, "{reserved:?}");
}

#[test]
fn cached_tokens_cost_their_own_price() {
    let pricing = json!({"prompt": "0.000001", "completion": "0.000004", "input_cache_read": "0.0000001"});
    let usage =
        json!({"prompt_tokens": 1_000, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 900}});
    let bench = Bench::new([HttpReply::json(200, &json!({"data": [{"id": "m", "pricing": pricing}]})), used(&usage)]);
    let listed = bench.world.run(bench.client.models()).unwrap().remove(0);
    for model in [listed.clone(), ModelInfo { cached_price: None, ..listed }] {
        bench.ask(&Chat { model, ..chat() }).unwrap();
    }
    let attempts = bench.heard.attempts.borrow();
    assert!(attempts.iter().map(|attempt| (attempt.usage.unwrap().cost.unwrap() * 1e6).round()).eq([230.0, 1_040.0]));
}
