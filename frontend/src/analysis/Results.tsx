import { Stack, Tabs } from "@mantine/core";
import { useRef } from "react";
import { Survival } from "../display/Survival";
import { useFinished, usePlace } from "./context";
import { GroupCards } from "./GroupCards";
import { KControl } from "./KControl";
import { Predict } from "./Predict";
import { Section } from "./Section";
import { Findings, Verdict } from "./Verdict";

const PREDICT = "new-samples";

export function Results() {
  const { contents, result, savedK } = useFinished();
  const [place, go] = usePlace();
  const tabs = useRef<HTMLDivElement>(null);
  const { sections } = contents;
  const tab = [...sections.map(({ name }) => name), PREDICT].find((name) => name === place.get("tab")) ?? "groups";

  function open(chosen: string | null) {
    if (chosen) go({ tab: chosen });
    // The tabs stay in sight from far down a section, and the next should be read from its top.
    if (tabs.current!.getBoundingClientRect().top < 0) tabs.current!.scrollIntoView();
  }

  return (
    <>
      <Verdict />
      <Tabs ref={tabs} value={tab} onChange={open} keepMounted={false}>
        <div className="controls">
          <KControl />
          <Tabs.List aria-label="Results" mt={6}>
            {sections.map(({ name, tab }) => (
              <Tabs.Tab key={name} value={name}>
                {tab}
              </Tabs.Tab>
            ))}
            <Tabs.Tab value={PREDICT}>New samples</Tabs.Tab>
          </Tabs.List>
        </div>
        {sections.map((section) => (
          <Tabs.Panel key={section.name} value={section.name} pt="md" mih="70vh">
            <Stack>
              {["groups", "clinical"].includes(section.name) && <Findings />}
              {section.name === "groups" && (result.outcome !== "continuum" || savedK) && <GroupCards />}
              {section.name === "clinical" && <Survival />}
              <Section section={section} />
            </Stack>
          </Tabs.Panel>
        ))}
        <Tabs.Panel value={PREDICT} pt="md" mih="70vh">
          <Predict />
        </Tabs.Panel>
      </Tabs>
    </>
  );
}
