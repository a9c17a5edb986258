//! One run: the people, their devices, the network and the organiser.

use std::collections::BTreeMap;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use sayso_campaign::wire::admin::Role;
use sayso_campaign::{Campaign, Receipt};
use sayso_visit::{Event, Failure, Request, RequestId};
use uuid::Uuid;

use crate::browser::Browser;
use crate::server::{Cookies, Reply, Server};

const STEPS: usize = 150;
const DEVICES: usize = 2;
const PEOPLE: usize = 3;
/// Far more than any run needs to come to rest on a good network.
const MOST_STEPS_TO_SETTLE: usize = 500;

/// A fault that the page once had, put back to show that the simulation finds it.
#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    NoRevisions,
    CountsOnlyAnswers,
}

#[derive(Default)]
pub struct Person {
    pub name: String,
    pub link: Option<String>,
    pub agreed_to: Vec<String>,
    pub receipts: Vec<Receipt>,
}

/// A take, and what its speaker did with it.
#[derive(Debug)]
pub struct Recording {
    pub person: usize,
    pub slot: Uuid,
    pub prompt: String,
    pub receipt: Receipt,
    pub fate: Fate,
    pub was_shown_as_sent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Kept,
    Redone,
    Deleted,
    Withdrawn,
}

struct Packet {
    device: usize,
    epoch: u32,
    id: RequestId,
    load: Load,
}

enum Load {
    Request(Request, Cookies),
    Reply(Reply),
}

pub struct World<'a> {
    pub server: &'a mut Server,
    pub random: Xoshiro256PlusPlus,
    pub flaw: Option<Flaw>,
    pub campaign: Campaign,
    pub people: Vec<Person>,
    pub devices: Vec<Browser>,
    /// Whose each contribution is.
    pub owners: BTreeMap<Uuid, usize>,
    pub recordings: BTreeMap<Uuid, Recording>,
    /// The terms, the words, and the keys that say who may take part.
    file: [&'static str; 3],
    packets: Vec<Packet>,
    /// Requests that have been given up for lost, or are copies, and that arrive late.
    stragglers: Vec<(Request, Cookies)>,
    is_logged: bool,
}

const TERMS: [&str; 3] = ["Use them.", "Publish them.", "Keep them."];
const WORDS: [&str; 4] = [
    r#"{ label = "yes", takes = 2 }, { label = "no", takes = 1 }"#,
    r#"{ label = "yes", takes = 1 }, { label = "up", takes = 1 }"#,
    r#"{ label = "yes", prompt = "Yeah", takes = 2 }, { label = "no", takes = 1 }"#,
    r#"{ label = "yes", takes = 1 }"#,
];
const ACCESS: [&str; 3] = ["", "shared_devices = true", "invited_only = true"];

impl<'a> World<'a> {
    pub async fn new(server: &'a mut Server, seed: u64, flaw: Option<Flaw>) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let file = [TERMS[0], WORDS[0], ACCESS[random.random_range(0..ACCESS.len())]];
        let campaign = server.restart(toml(file)).await;
        let mut people = Vec::new();
        for number in 0..PEOPLE {
            let mut person = Person { name: format!("{seed}/{number}"), ..Person::default() };
            if campaign.invited_only || random.random_bool(0.2) {
                person.link = Some(server.corpus.new_link(Role::Invitation, &person.name).await.unwrap());
            }
            people.push(person);
        }
        let mut world = Self {
            server,
            random,
            flaw,
            campaign,
            people,
            devices: Vec::from_iter((0..DEVICES).map(|_| Browser::default())),
            owners: BTreeMap::new(),
            recordings: BTreeMap::new(),
            file,
            packets: Vec::new(),
            stragglers: Vec::new(),
            is_logged: std::env::var_os("SAYSO_SEED").is_some(),
        };
        for device in 0..DEVICES {
            let person = world.random.random_range(0..=device);
            world.arrive(device, person);
        }
        world
    }

    pub async fn run(mut self) -> Result<(), String> {
        for _ in 0..STEPS {
            // One device gets most of the time, so that its rounds get far.
            let device = usize::from(self.random.random_bool(0.25));
            match self.random.random_range(0..100) {
                0..44 => self.act(device),
                44..88 => self.carry(true).await,
                88..91 => self.deliver_a_straggler().await,
                91..94 => self.ring(device),
                94..98 => self.disturb(device),
                _ => self.organise().await,
            }
            self.note_what_is_shown();
            if self.random.random_bool(0.2) {
                self.check_facts().await?;
            }
        }
        self.settle().await?;
        while !self.stragglers.is_empty() {
            self.deliver_a_straggler().await;
        }
        self.check_facts().await?;
        self.settle().await?;
        self.check_the_end().await
    }

    pub fn dispatch(&mut self, device: usize, event: Event) -> bool {
        self.log(format_args!("device {device}, person {}: {event:?}", self.devices[device].person));
        self.devices[device].dispatch(event, &mut self.random)
    }

    pub fn log(&self, line: std::fmt::Arguments) {
        if self.is_logged {
            println!("{line:.300}", line = line.to_string());
        }
    }

    /// In a new tab, by their link if they have one.
    pub fn arrive(&mut self, device: usize, person: usize) {
        self.log(format_args!("person {person} comes to device {device}"));
        let browser = &mut self.devices[device];
        (browser.person, browser.link) = (person, self.people[person].link.clone());
        browser.reload(&mut self.random);
    }

    fn disturb(&mut self, device: usize) {
        let (kind, other) = (self.random.random_range(0..8), self.random.random_range(0..PEOPLE));
        self.log(format_args!("device {device} meets disturbance {kind}"));
        let browser = &mut self.devices[device];
        match kind {
            0 => browser.reload(&mut self.random),
            1 => browser.open_contribute(&mut self.random),
            2 => browser.open_withdraw(&mut self.random),
            3 => browser.is_full = true,
            4 => browser.is_offline = true,
            // Back leads to an earlier speaker's link.
            5 => {
                browser.link.clone_from(&self.people[other].link);
                browser.open_contribute(&mut self.random);
            }
            _ if self.campaign.shared_devices || self.people[other].link.is_some() => self.arrive(device, other),
            _ => {}
        }
    }

    fn ring(&mut self, device: usize) {
        if std::mem::take(&mut self.devices[device].is_offline) {
            self.dispatch(device, Event::Refresh);
        } else if std::mem::take(&mut self.devices[device].has_timer) {
            self.dispatch(device, Event::Waited);
        }
    }

    async fn organise(&mut self) {
        let (kind, choice) = (self.random.random_range(0..11), self.random.random_range(0..12));
        self.log(format_args!("the organiser makes change {kind}, {choice}"));
        match kind {
            0..2 => self.file[0] = TERMS[choice % TERMS.len()],
            2..5 => self.file[1] = WORDS[choice % WORDS.len()],
            5 if !self.campaign.shared_devices => self.file[2] = ACCESS[2],
            6..8 => return self.server.end_sessions().await,
            8..10 => return self.reissue(choice % PEOPLE).await,
            _ => return self.withdraw_elsewhere(choice % PEOPLE).await,
        }
        self.campaign = self.server.restart(toml(self.file)).await;
    }

    async fn reissue(&mut self, person: usize) {
        let Some(token) = &mut self.people[person].link else { return };
        if let Ok(invitee) = self.server.corpus.invitee(token).await {
            *token = self.server.corpus.reissue(&invitee.link).await.unwrap();
        }
    }

    async fn withdraw_elsewhere(&mut self, person: usize) {
        if let Some(receipt) = self.people[person].receipts.last().cloned() {
            self.serve(&Request::Withdraw(receipt), &Cookies::new()).await;
        }
    }

    async fn serve(&mut self, request: &Request, cookies: &Cookies) -> Reply {
        let reply = self.server.answer(request, cookies, self.flaw != Some(Flaw::NoRevisions)).await;
        self.log(format_args!("the server answers {:?} to {request:?}", reply.outcome.as_ref().map(drop)));
        reply
    }

    /// Moves one request or reply on, in any order.
    async fn carry(&mut self, is_lossy: bool) {
        self.post();
        if self.packets.is_empty() {
            return (0..DEVICES).for_each(|device| self.ring(device));
        }
        let Packet { device, epoch, id, load } =
            self.packets.swap_remove(self.random.random_range(0..self.packets.len()));
        let is_lost = self.devices[device].is_offline || is_lossy && self.random.random_bool(0.08);
        let is_awaited = self.devices[device].epoch == epoch;
        let outcome = match load {
            Load::Request(request, cookies) => {
                let changes = matches!(request, Request::Upload(_) | Request::Delete { .. } | Request::Consent(_));
                if changes && (is_lost || !is_awaited || is_lossy && self.random.random_bool(0.1)) {
                    self.stragglers.push((request.clone(), cookies.clone()));
                }
                if !is_lost && is_awaited {
                    let load = Load::Reply(self.serve(&request, &cookies).await);
                    return self.packets.push(Packet { device, epoch, id, load });
                }
                None
            }
            Load::Reply(_) if is_lost => None,
            Load::Reply(Reply { cookies, outcome }) => {
                self.devices[device].cookies.extend(cookies);
                Some(outcome)
            }
        };
        if is_awaited {
            let lost = || Err(Failure { code: None, is_passing: true, message: "lost".into() });
            self.dispatch(device, Event::Answered(id, outcome.unwrap_or_else(lost)));
        }
    }

    fn post(&mut self) {
        for (device, browser) in self.devices.iter_mut().enumerate() {
            for (epoch, id, request) in browser.outbox.drain(..) {
                self.packets.push(Packet { device, epoch, id, load: Load::Request(request, browser.cookies.clone()) });
            }
        }
    }

    async fn deliver_a_straggler(&mut self) {
        if !self.stragglers.is_empty() {
            let (request, cookies) = self.stragglers.swap_remove(self.random.random_range(0..self.stragglers.len()));
            self.serve(&request, &cookies).await;
        }
    }

    /// Opens each page again on a good network, and waits until it has nothing more to ask.
    async fn settle(&mut self) -> Result<(), String> {
        self.log(format_args!("the network mends"));
        for browser in &mut self.devices {
            (browser.is_offline, browser.link) = (false, None);
            browser.open_contribute(&mut self.random);
        }
        for _ in 0..MOST_STEPS_TO_SETTLE {
            self.post();
            if self.packets.is_empty() && self.devices.iter().all(|browser| !browser.has_timer) {
                return Ok(());
            }
            self.carry(false).await;
            self.note_what_is_shown();
        }
        Err("the page never stops making requests".into())
    }
}

fn toml([terms, words, access]: [&str; 3]) -> String {
    format!("title = \"Words\"\nlanguage = \"en\"\nlicence = \"CC0\"\nconsent = {terms:?}\n{access}\nwords = [{words}]")
}
