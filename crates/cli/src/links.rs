//! `sayso token` and `sayso invite`.

use anyhow::{Result, bail};
use clap::Args;
use sayso_campaign::wire::admin::{Link, Role};
use sayso_corpus::Corpus;
use serde_json::json;

use crate::data::Data;
use crate::output::{print, print_json};

#[derive(Args)]
pub struct Token {
    /// Make a reviewer's link, for the person of this name
    #[arg(long, value_name = "NAME")]
    reviewer: Option<String>,
    /// End the organiser's earlier links
    #[arg(long, conflicts_with = "reviewer")]
    revoke_others: bool,
    #[command(flatten)]
    printing: Printing,
}

#[derive(Args)]
pub struct Invite {
    /// Whom each link is for. The dashboard and whoever opens the link see the name; no export does
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// Give the speakers of these names new links, and end their earlier ones
    #[arg(long)]
    reissue: bool,
    #[command(flatten)]
    printing: Printing,
}

#[derive(Args)]
struct Printing {
    /// The site's address [default: where it was last served]
    #[arg(long, env = "SAYSO_URL", value_name = "URL")]
    url: Option<String>,
    /// Print a line of JSON for each link
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data: Data,
}

impl Token {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> Result<()> {
        let corpus = self.printing.open().await?;
        if self.revoke_others {
            for link in corpus.links().await?.iter().filter(|link| link.role == Role::Organiser) {
                corpus.revoke(&link.id).await?;
            }
        }
        let role = if self.reviewer.is_some() { Role::Reviewer } else { Role::Organiser };
        self.printing.make(corpus, role, &[self.reviewer.unwrap_or_default()]).await
    }
}

impl Invite {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> Result<()> {
        let corpus = self.printing.open().await?;
        if !self.reissue {
            return self.printing.make(corpus, Role::Invitation, &self.names).await;
        }
        let links = corpus.links().await?;
        // All are found first, so that a mistyped name ends no link.
        let earlier = self.names.iter().map(|name| invitation_of(name, &links)).collect::<Result<Vec<_>>>()?;
        for link in earlier {
            let token = corpus.reissue(&link.id).await?;
            self.printing.print(&corpus, Role::Invitation, &link.name, &token).await?;
        }
        corpus.close().await;
        Ok(())
    }
}

fn invitation_of<'a>(name: &str, links: &'a [Link]) -> Result<&'a Link> {
    match links.iter().filter(|link| link.role == Role::Invitation && link.name == name.trim()).collect::<Vec<_>>()[..]
    {
        [link] => Ok(link),
        [] => bail!("no invitation has the name {name:?}; the dashboard lists them"),
        _ => bail!("several invitations have the name {name:?}; reissue the right one on the dashboard"),
    }
}

impl Printing {
    async fn open(&self) -> Result<Corpus> {
        if !self.data.place().exists() {
            eprintln!(
                "warning: {} is new, and the link works only for a server that uses it; --data names another folder",
                self.data.name()
            );
        }
        self.data.open().await
    }

    async fn make(&self, corpus: Corpus, role: Role, names: &[String]) -> Result<()> {
        for name in names {
            self.print(&corpus, role, name, &corpus.new_link(role, name).await?).await?;
        }
        corpus.close().await;
        Ok(())
    }

    async fn print(&self, corpus: &Corpus, role: Role, name: &str, token: &str) -> Result<()> {
        let url = self.url.clone().or(corpus.address().await?).unwrap_or_else(|| "http://127.0.0.1:8080".into());
        let link = link(&url, role, token);
        match role {
            _ if self.json => print_json(&json!({"name": name, "token": token, "link": link}))?,
            Role::Invitation => print(format_args!("{link}\t{name}"))?,
            _ => print(link)?,
        }
        Ok(())
    }
}

pub fn link(url: &str, role: Role, token: &str) -> String {
    format!("{}/{}", url.trim_end_matches('/'), role.link(token))
}
