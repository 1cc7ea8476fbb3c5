import { SimpleGrid, TextInput } from "@mantine/core";
import { body, client, type Api } from "../api/client";
import { Card } from "../components/Card";
import { Disclosure } from "../components/Disclosure";
import { Field } from "../form/Field";
import { KRange } from "../form/KRange";
import { GroupedFields } from "../form/Options";
import { RadioCards } from "../form/RadioCards";
import { RunForm } from "../form/RunForm";
import { BY_LAYER, changed, complaints, type Schema, type Values } from "../form/schema";
import { useDraft } from "../form/useKept";
import { useSubmit } from "../jobs/useSubmit";
import { count, label } from "../words";
import { choicesIn } from "../dataset/choices";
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
  datasets: Api<"Dataset">[];
  /** If the data sets are layers: their names, and the options that are set beside each. */
  layers?: { names: string[]; spec: Values };
  /** What the analysis is called, unless the user names it. */
  name: string;
  /** The data, in a few words. */
  summary: string;
  model: Schema;
  /** The analysis that this is a rerun of. */
  earlier?: Api<"Analysis">;
  /** What is unfinished in the rest of the page. */
  obstacles: string[];
}

export function SpecForm({ datasets, layers, model, earlier, obstacles, ...data }: Props) {
  const only = layers ? undefined : datasets[0];
  const [values, setValues] = useDraft<Values>("options", earlier?.spec ?? only?.spec ?? {});
  const [name, setName] = useDraft("name", "");
  const usualName = earlier?.name ?? data.name;
  const spec = changed(model, { ...values, ...layers?.spec });
  const input = layers
    ? { dataset_ids: datasets.map(({ id }) => id), layer_names: layers.names }
    : { dataset_id: only?.id };
  const submission = useSubmit("analyses", () =>
    body(
      client.POST("/api/v1/analyses", {
        body: {
          ...input,
          spec,
          name: name.trim() || (earlier ? null : data.name),
          rerun_of: earlier?.mine ? earlier.id : null,
        },
      }),
    ),
  );
  const option = (name: string) => ({
    schema: model.properties?.[name] ?? {},
    value: values[name],
    onChange: (value: unknown) => setValues({ ...values, [name]: value }),
  });
  const method = (values.method ?? "auto") as Method;
  const inSight = ["method", "k", "indices", ...BY_LAYER, ...(method === "pwsc" ? ["polynomial"] : [])];
  const hidden = Object.keys(spec).filter((name) => !inSight.includes(name));
  const titles = hidden.map((name) => model.properties?.[name]?.title?.toLowerCase());
  const grouping = useGrouping(only, spec);
  const summary = [
    data.summary,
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
            choices={choicesIn(...datasets.map(({ preview }) => preview))}
            unset={{ batch: "None" }}
          />
        </Disclosure>
        <Replicates query={grouping} />
      </Card>
    </RunForm>
  );
}
