import { SimpleGrid, TextInput } from "@mantine/core";
import { body, client, type Api } from "../api/client";
import { Card } from "../components/Card";
import { Disclosure } from "../components/Disclosure";
import { Field } from "../form/Field";
import { KRange } from "../form/KRange";
import { GroupedFields } from "../form/Options";
import { RadioCards } from "../form/RadioCards";
import { RunForm } from "../form/RunForm";
import { changed, complaints, type Schema, type Values } from "../form/schema";
import { useDraft } from "../form/useKept";
import { useSubmit } from "../jobs/useSubmit";
import { count, label, shape } from "../words";
import { choicesIn } from "./choices";
import { Replicates, useGrouping } from "./Replicates";

type Method = NonNullable<Api<"Spec">["method"]>;

const METHODS: Record<Method, { title: string; text: string }> = {
  auto: { title: "Automatic (recommended)", text: "Picks each step to suit your data, and tells you what it picked." },
  consensus: { title: "Consensus clustering", text: "Clusters many resamples, and keeps the groups that recur." },
  pwsc: { title: "PWSC", text: "For sparse mutations or microbes. Frequent features weigh more." },
  fcm: { title: "Fuzzy c-means", text: "Lets a sample belong partly to several groups." },
  cwfcm: { title: "CWFCM", text: "Fuzzy c-means with weighted features and the Canberra distance." },
  mwa: { title: "MWA", text: "For replicates. Merges them robustly, then runs fuzzy c-means." },
};

interface Props {
  dataset: Api<"Dataset">;
  model: Schema;
  /** The analysis that this is a rerun of. */
  earlier?: Api<"Analysis">;
  /** What is unfinished in the rest of the page. */
  obstacles: string[];
}

export function SpecForm({ dataset, model, earlier, obstacles }: Props) {
  const [values, setValues] = useDraft<Values>("options", earlier?.spec ?? dataset.spec);
  const [name, setName] = useDraft("name", "");
  const usualName = earlier?.name ?? dataset.name;
  const spec = changed(model, values);
  const submission = useSubmit("analyses", () =>
    body(
      client.POST("/api/v1/analyses", {
        body: { dataset_id: dataset.id, spec, name: name.trim() || null, rerun_of: earlier?.mine ? earlier.id : null },
      }),
    ),
  );
  const option = (name: string) => ({
    schema: model.properties?.[name] ?? {},
    value: values[name],
    onChange: (value: unknown) => setValues({ ...values, [name]: value }),
  });
  const method = (values.method ?? "auto") as Method;
  const inSight = ["method", "k", "indices", ...(method === "pwsc" ? ["polynomial"] : [])];
  const hidden = Object.keys(spec).filter((name) => !inSight.includes(name));
  const titles = hidden.map((name) => model.properties?.[name]?.title?.toLowerCase());
  const grouping = useGrouping(dataset, spec);
  const summary = [
    shape(dataset),
    grouping.data && `Replicates are merged into ${count(grouping.data.n_specimens, "specimen")}`,
    `Method: ${label(method)}`,
    hidden.length && `Also set: ${titles.join(", ")}`,
  ];

  return (
    <RunForm
      label="Run analysis"
      summary={`${summary.filter(Boolean).join(". ")}.`}
      obstacles={[...obstacles, ...complaints(model, values)]}
      submission={submission}
    >
      <Card title="2. Choose the analysis" caption="The defaults suit most data.">
        <RadioCards label="Method" cards={METHODS} value={method} onChange={option("method").onChange} />
        <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }} spacing="lg">
          <KRange {...option("k")} />
          <Field {...option("indices")} />
          <TextInput
            label="Name"
            description="How it is listed in your History."
            maxLength={300}
            placeholder={usualName}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
          {inSight.includes("polynomial") && <Field {...option("polynomial")} />}
        </SimpleGrid>
        <Disclosure label={hidden.length ? `More options (${hidden.length} set)` : "More options"}>
          <GroupedFields
            except={inSight}
            model={model}
            values={values}
            onChange={setValues}
            choices={choicesIn(dataset.preview)}
            unset={{ batch: "None" }}
          />
        </Disclosure>
        <Replicates query={grouping} />
      </Card>
    </RunForm>
  );
}
