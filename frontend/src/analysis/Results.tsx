import { Stack, Tabs } from "@mantine/core";
import { useRef, type ComponentType } from "react";
import { Cohorts } from "../additions/Cohorts";
import { OtherMethods } from "../additions/OtherMethods";
import { useRedrawForAdditions } from "../additions/useAdditions";
import type { Api } from "../api/client";
import { GeneSets } from "../display/GeneSets";
import { Survival } from "../display/Survival";
import { useFinished, usePlace } from "./context";
import { GroupCards } from "./GroupCards";
import { KControl } from "./KControl";
import { Section } from "./Section";
import { Findings, Verdict } from "./Verdict";

/** What stands above the figures and tables of a section. */
const LEADS: Record<string, ComponentType[]> = {
  groups: [Findings, GroupCards],
  pathways: [GeneSets],
  clinical: [Findings, Survival],
  methods_agree: [OtherMethods],
  validation: [Cohorts],
};

/** These tabs are where work is added, so they are there before the server has anything to list in them. */
const STANDING: Api<"Section">[] = [
  { name: "methods_agree", tab: "Other methods", title: "" },
  { name: "validation", tab: "New samples", title: "" },
];

export function Results() {
  const { analysis, contents } = useFinished();
  const [place, go] = usePlace();
  const tabs = useRef<HTMLDivElement>(null);
  const listed = contents.sections.filter(({ name }) => !STANDING.some((standing) => standing.name === name));
  const sections = [...listed, ...STANDING];
  const tab = sections.find(({ name }) => name === place.get("tab"))?.name ?? "groups";
  useRedrawForAdditions();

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
          </Tabs.List>
        </div>
        {sections.map((section) => (
          <Tabs.Panel
            key={section.name}
            value={section.name}
            // A guest's new samples are held nowhere else.
            keepMounted={section.name === "validation" && !analysis.mine}
            pt="md"
            mih="70vh"
          >
            <Stack>
              {LEADS[section.name]?.map((Lead, index) => (
                <Lead key={index} />
              ))}
              <Section section={section} />
            </Stack>
          </Tabs.Panel>
        ))}
      </Tabs>
    </>
  );
}
