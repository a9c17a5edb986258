use uuid::Uuid;

use crate::client::{Client, tone};

#[tokio::test]
async fn in_a_slot_the_highest_revision_wins_in_every_order() {
    let take = |revision| tone(revision, 0.3, 300);
    for deletion in [2, 3] {
        for order in [[1, 2, 3], [1, 3, 2], [2, 1, 3], [2, 3, 1], [3, 1, 2], [3, 2, 1]] {
            let (mut client, slot) = (Client::agreed().await, Uuid::nil());
            for revision in order {
                let answer = match revision == deletion {
                    true => client.send(&format!("DELETE /api/slots/{slot}?revision={revision}"), &[], ()).await,
                    false => {
                        client.put(revision, &format!("word=yes&slot={slot}&revision={revision}"), take(revision)).await
                    }
                };
                assert!(answer.status < 300, "{order:?}");
            }
            assert_eq!(client.stored().await, Vec::from_iter((deletion < 3).then(|| take(3))), "{order:?}");
        }
    }
}
