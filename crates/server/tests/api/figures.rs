//! After each of many random operations, every figure on the dashboard is counted anew from the database's rows.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use sayso_campaign::Split;
use sayso_campaign::wire::admin::{ClipDetails, Link, Overview, Role, Tally, Verdict};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::client::{Client, tone};

const WORDS: [&str; 3] = ["yes", "no", "up"];
const HOUR: i64 = 3600;

#[derive(sqlx::FromRow)]
struct Clip {
    id: String,
    word: String,
    speaker: String,
    received_at: i64,
    duration_ms: i64,
    speech_ms: i64,
    level: f64,
    duplicate_of: Option<String>,
    heard: Option<String>,
    reviewer: Option<String>,
    ruling: Option<String>,
    excluded_at: Option<i64>,
}

impl Clip {
    /// By the manual's table, not by the stored column.
    fn verdict(&self) -> Verdict {
        match (&self.ruling, &self.heard) {
            _ if self.excluded_at.is_some() => Verdict::Excluded,
            (Some(ruling), _) => Verdict::named(ruling).unwrap(),
            _ if self.duration_ms < 300 => Verdict::TooShort,
            _ if self.level < 0.004 => Verdict::TooQuiet,
            _ if self.duplicate_of.is_some() => Verdict::Duplicate,
            (_, None) => Verdict::Waiting,
            (_, Some(heard)) if *heard == self.word => Verdict::Accepted,
            _ => Verdict::WrongWord,
        }
    }

    /// How many of the funnel's rows count it.
    fn stages_passed(&self) -> usize {
        match self.verdict() {
            Verdict::Excluded | Verdict::Rejected => 1,
            Verdict::TooShort => 2,
            Verdict::TooQuiet | Verdict::Duplicate => 5,
            Verdict::Waiting | Verdict::WrongWord => 6,
            Verdict::Accepted => 8,
        }
    }
}

async fn rows(client: &Client) -> Vec<Clip> {
    let query = sqlx::query_as(
        "SELECT clips.*, excluded_at, heard, reviewer FROM clips JOIN speakers ON speakers.id = speaker
         LEFT JOIN answers ON clip = clips.id
         ORDER BY received_at DESC, clips.id DESC",
    );
    query.fetch_all(&mut client.database().await).await.unwrap()
}

async fn get<T: DeserializeOwned>(organiser: &mut Client, address: &str) -> T {
    serde_json::from_value(organiser.get(address).await.json).unwrap()
}

async fn check_figures(organiser: &mut Client, clips: &[Clip]) {
    let overview: Overview = get(organiser, "/api/overview").await;
    let tally = |holds: &dyn Fn(&Clip) -> bool| {
        let mut tally = Tally::default();
        clips.iter().filter(|clip| holds(clip)).for_each(|clip| tally.add(clip.verdict(), 1));
        tally
    };
    let speakers = |holds: &dyn Fn(&Clip) -> bool| -> BTreeSet<&String> {
        clips.iter().filter(|clip| holds(clip)).map(|clip| &clip.speaker).collect()
    };
    let is_kept = |clip: &Clip| matches!(clip.verdict(), Verdict::Accepted | Verdict::Waiting);

    assert_eq!((overview.clips, overview.speakers as usize), (tally(&|_| true), speakers(&|_| true).len()));
    assert_eq!(organiser.corpus.status().await.unwrap().verdicts, overview.clips);
    assert_eq!(overview.overruns, tally(&|clip| clip.speech_ms > 1000).total());
    for (place, stage) in overview.clips.funnel().iter().enumerate() {
        assert_eq!(stage.passed, tally(&|clip| clip.stages_passed() > place).total(), "{}", stage.name);
    }
    overview.words.iter().for_each(|word| assert_eq!(word.clips, tally(&|clip| clip.word == word.label)));
    for size in &overview.splits {
        let is_in = |clip: &Clip| Split::of(&clip.speaker) == size.split;
        assert_eq!(size.clips, tally(&is_in));
        assert_eq!(size.speakers as usize, speakers(&|clip| is_in(clip) && is_kept(clip)).len());
    }
    assert_eq!(BTreeSet::from_iter(overview.losing.iter().map(|row| &row.speaker)), speakers(&|clip| !is_kept(clip)));
    overview.losing.iter().for_each(|row| assert_eq!(row.clips, tally(&|clip| clip.speaker == row.speaker)));

    let (mut hours, mut seen) = (BTreeMap::<u32, (u32, u32)>::new(), BTreeSet::new());
    for clip in clips.iter().rev() {
        let (clips, new_speakers) = hours.entry((clip.received_at / HOUR) as u32).or_default();
        *clips += 1;
        *new_speakers += u32::from(seen.insert(&clip.speaker));
    }
    assert_eq!(BTreeMap::from_iter(overview.hours.iter().map(|row| (row.hour, (row.clips, row.new_speakers)))), hours);

    for link in get::<Vec<Link>>(organiser, "/api/links").await {
        assert_eq!(link.clips, tally(&|clip| clip.reviewer.as_ref() == Some(&link.id)).total());
    }
    for verdict in Verdict::ALL {
        let listed: Vec<ClipDetails> = get(organiser, &format!("/api/clips?verdict={}", verdict.name())).await;
        let expected = clips.iter().filter(|clip| clip.verdict() == verdict).map(|clip| &clip.id).take(25);
        assert_eq!(Vec::from_iter(listed.iter().map(|clip| &clip.id)), Vec::from_iter(expected));
    }
}

async fn volunteer(client: &Client) -> (Client, Value) {
    let mut volunteer = client.stranger();
    let receipt = volunteer.agree(None).await.json["receipt"].take();
    (volunteer, receipt)
}

#[tokio::test]
async fn every_figure_agrees_with_the_database_after_random_operations() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let mut organiser = Client::new().await.with_link(Role::Organiser).await;
    let mut reviewers = [organiser.with_link(Role::Reviewer).await, organiser.with_link(Role::Reviewer).await];
    let mut volunteers = [volunteer(&organiser).await, volunteer(&organiser).await, volunteer(&organiser).await];
    let (mut clips, mut verdicts_met) = (Vec::<Clip>::new(), BTreeSet::new());
    for step in 0..250 {
        let (who, word) = (random.random_range(0..volunteers.len()), WORDS.choose(random).unwrap());
        let (slot, seat) = (Uuid::from_u128(random.random_range(0..12)), Uuid::from_u128(1));
        let reviewer = &mut reviewers[random.random_range(0..2)];
        match (random.random_range(0..100), clips.choose(random)) {
            (..45, _) | (_, None) => {
                let (level, length) =
                    *[(0.3, 400), (0.3, 400), (0.3, 1500), (0.002, 400), (0.3, 250)].choose(random).unwrap();
                let audio = tone(random.random_range(0..30), level, length);
                volunteers[who].0.put(step, &format!("word={word}&slot={slot}"), audio).await;
            }
            (45..70, _) => {
                let batch = reviewer.send(&format!("POST /api/review?seat={seat}"), &[], ()).await.json;
                if let Some(clip) = batch["clips"][0]["id"].as_str() {
                    reviewer.json(&format!("PUT /api/review/{clip}?seat={seat}"), json!({"heard": word})).await;
                }
            }
            (70..76, Some(clip)) => {
                _ = reviewer.send(&format!("DELETE /api/review/{}?seat={seat}", clip.id), &[], ()).await
            }
            (76..84, Some(clip)) => {
                let ruling = json!({"accept": ([Some(true), Some(false), None].choose(random))});
                organiser.json(&format!("PUT /api/clips/{}/ruling", clip.id), ruling).await;
            }
            (84..90, Some(clip)) => {
                let exclusion = json!({"excluded": clip.excluded_at.is_none() && random.random()});
                organiser.json(&format!("PUT /api/speakers/{}/exclusion", clip.speaker), exclusion).await;
            }
            (90..93, _) => _ = volunteers[who].0.send(&format!("DELETE /api/slots/{slot}"), &[], ()).await,
            (93..96, Some(clip)) => {
                let earlier = sqlx::query("UPDATE clips SET received_at = received_at - $2 WHERE id = $1");
                earlier.bind(&clip.id).bind(HOUR).execute(&mut organiser.database().await).await.unwrap();
            }
            (96..99, Some(clip)) => {
                let link = clip.reviewer.as_deref().unwrap_or("none");
                organiser.send(&format!("DELETE /api/links/{link}/answers"), &[], ()).await;
            }
            _ => {
                organiser.post("/api/withdraw", json!({"receipt": volunteers[who].1})).await;
                volunteers[who] = volunteer(&organiser).await;
            }
        }
        clips = rows(&organiser).await;
        check_figures(&mut organiser, &clips).await;
        verdicts_met.extend(clips.iter().map(Clip::verdict));
    }
    assert_eq!(verdicts_met, Verdict::ALL.into());
}
