use sayso_campaign::wire::{MANIFEST_VERSION, Manifest, ManifestClip};

use crate::Visit;

impl Visit {
    /// Of the ZIP that takes the place of sending where there is no server. `docs/collecting.md` has its layout.
    pub fn manifest(&self) -> Option<Manifest> {
        let (campaign, current) = (self.campaign()?, self.current());
        let agreement = current.agreement.as_ref()?;
        let mut clips = Vec::<ManifestClip>::new();
        for (prompt, take) in current.takes() {
            let word = prompt.label.clone();
            let number = clips.iter().filter(|clip| clip.word == word).count();
            clips.push(ManifestClip {
                file: format!("{word}/{}_nohash_{number}.ogg", agreement.speaker),
                id: Some(take.id),
                word,
                prompt: Some(prompt.text.clone()),
                fault: take.fault.map(|fault| fault.name().into()),
                capture: take.capture,
            });
        }
        Some(Manifest {
            format_version: MANIFEST_VERSION,
            speaker: agreement.speaker.clone(),
            receipt: agreement.receipt().cloned(),
            revision: current.revision,
            language: campaign.language.clone(),
            licence: campaign.licence.clone(),
            consent: campaign.consent.clone(),
            consent_version: agreement.consent_version.clone(),
            agreed_at: agreement.agreed_at,
            clips,
        })
    }
}
