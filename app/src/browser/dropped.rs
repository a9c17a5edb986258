//! The files of folders that are chosen or dropped, each with its path.

use js_sys::{Array, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

pub fn with_path(file: File) -> (String, File) {
    let path = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
    (path.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file)
}

/// The items are gone once the event has been handled, so they are taken at once and read afterwards.
pub fn files(transfer: &DataTransfer) -> impl Future<Output = Result<Vec<(String, File)>, JsValue>> + use<> {
    let (items, mut entries, mut files) = (transfer.items(), Vec::new(), Vec::new());
    for item in (0..items.length()).filter_map(|place| items.get(place)) {
        match item.webkit_get_as_entry() {
            Ok(Some(entry)) => entries.push(entry),
            _ => files.extend(item.get_as_file().ok().flatten().map(with_path)),
        }
    }
    async move {
        while let Some(entry) = entries.pop() {
            if entry.is_directory() {
                entries.extend(entries_in(entry.unchecked_ref()).await?);
            } else {
                let source: &FileSystemFileEntry = entry.unchecked_ref();
                let file = Promise::new(&mut |done, failed| source.file_with_callback_and_callback(&done, &failed));
                files.push((
                    entry.full_path().trim_start_matches('/').into(),
                    JsFuture::from(file).await?.unchecked_into(),
                ));
            }
        }
        Ok(files)
    }
}

async fn entries_in(folder: &FileSystemDirectoryEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let (reader, mut entries) = (folder.create_reader(), Vec::new());
    loop {
        let next = Promise::new(&mut |done, failed| _ = reader.read_entries_with_callback_and_callback(&done, &failed));
        let batch: Array = JsFuture::from(next).await?.unchecked_into();
        if batch.length() == 0 {
            return Ok(entries);
        }
        entries.extend(batch.iter().map(JsCast::unchecked_into::<FileSystemEntry>));
    }
}
