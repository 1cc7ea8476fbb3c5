import { Button, Menu, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { ChevronDown, Download } from "lucide-react";
import { useRef } from "react";
import { ARCHIVE, useDownload } from "../api/useDownload";
import { Dialog } from "../components/Dialog";
import { Carried } from "../display/Carried";
import { some } from "../words";
import { useFinished } from "./context";

const MAIN = {
  "report.html": ["Report", "Figures, tables and methods in one file that opens offline"],
  "assignments.csv": ["Group of each sample", "CSV, with its group at the other numbers too"],
  "tables.xlsx": ["All tables", "One Excel workbook"],
  [ARCHIVE]: ["Everything", "A zip of the report, the tables and the options"],
};

const OTHERS: Record<string, string> = {
  "matrix.csv": "The values that were clustered",
  "consensus.csv": "The consensus matrix",
  "spec.json": "The options",
  "result.json": "The verdict and indices",
};

const MOST_NAMED = 12;

export function Downloads() {
  const { analysis, contents, savedK: k } = useFinished();
  const download = useDownload("analyses", analysis.id, { k });
  const button = useRef<HTMLButtonElement>(null);
  const [choosing, choice] = useDisclosure();
  // The other tables are saved from their own cards.
  const others = contents.files.filter(
    (file) => !(file in MAIN) && !contents.tables.some(({ name }) => `${name}.csv` === file),
  );
  return (
    <>
      <Menu returnFocus={!choosing} position="bottom-end" width={340}>
        <Menu.Target>
          <Button
            ref={button}
            loading={download.isPending}
            leftSection={<Download size={16} />}
            rightSection={<ChevronDown size={16} />}
          >
            Download
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Label>{k ? `With ${k} groups` : "As the verdict has it, with no groups"}</Menu.Label>
          {Object.entries(MAIN).map(([file, [title, text]]) => (
            <Menu.Item key={file} onClick={() => download.mutate(file)}>
              <Text size="sm" fw={600}>
                {title}
              </Text>
              <Text size="xs" c="dimmed">
                {text}
              </Text>
            </Menu.Item>
          ))}
          <Menu.Divider />
          {others.map((file) => (
            <Menu.Item
              key={file}
              onClick={() => download.mutate(file)}
              rightSection={
                <Text size="xs" c="dimmed">
                  {OTHERS[file]}
                </Text>
              }
            >
              {file}
            </Menu.Item>
          ))}
          <Menu.Divider />
          <Menu.Label className="wrap">
            {contents.carried.length
              ? `They carry these annotations: ${some(contents.carried, MOST_NAMED)}.`
              : "They carry no annotations."}
          </Menu.Label>
          {analysis.mine && (
            <Menu.Item
              onClick={() => {
                button.current?.focus();
                choice.open();
              }}
            >
              Choose the annotations…
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      {choosing && (
        <Dialog title="What the report and the files carry" size="lg" onClose={choice.close}>
          <Carried analysis={analysis} />
        </Dialog>
      )}
    </>
  );
}
