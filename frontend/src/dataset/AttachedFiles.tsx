import { Button, FileButton, ScrollArea } from "@mantine/core";
import type { Api } from "../api/client";
import { FileRow } from "../components/FileRow";
import type { Values } from "../form/schema";

/** The files that a data set was read from. Any can be replaced, and any but its only table removed. */
export function AttachedFiles({ dataset, onChange }: { dataset: Api<"Dataset">; onChange: (form: Values) => void }) {
  const lists = [
    { names: dataset.files, add: "file", remove: "remove_files", needed: dataset.files.length === 1 },
    { names: dataset.annotation_files, add: "annotations", remove: "remove_annotations", needed: false },
  ];
  return (
    <ScrollArea.Autosize mah={160} type="auto" scrollbars="y" role="group" aria-label="Files" className="files">
      {lists.map(({ names, add, remove, needed }) =>
        names.map((name) => (
          <FileRow key={name} name={name} onRemove={needed ? undefined : () => onChange({ [remove]: name })}>
            <FileButton
              inputProps={{ "aria-label": `File to replace ${name}`, value: "" }}
              onChange={(file) => file && onChange({ [remove]: name, [add]: file })}
            >
              {(props) => (
                <Button {...props} size="compact-xs" h={24} variant="subtle" aria-label={`Replace ${name}`}>
                  Replace
                </Button>
              )}
            </FileButton>
          </FileRow>
        )),
      )}
    </ScrollArea.Autosize>
  );
}
