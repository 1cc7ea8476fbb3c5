import { NativeSelect, SimpleGrid } from "@mantine/core";
import type { Api } from "../api/client";

type Dataset = Api<"Dataset">;

const annotationNames = ({ preview }: Dataset) => preview.annotations.map(({ name }) => name);

/** The annotation that the server will take from `labels` for this data set: the first one listed that it has. */
export const classesIn = (dataset: Dataset, labels?: string | null) =>
  [labels ?? "", ...(labels?.split(",") ?? []).map((name) => name.trim())].find((name) =>
    annotationNames(dataset).includes(name),
  );

interface Props {
  datasets: Dataset[];
  names: string[];
  labels?: string | null;
  onChange: (labels: string | null) => void;
}

/** A choice for each data set, since each may name its classes in its own way. */
export function KnownClasses({ datasets, names, labels, onChange }: Props) {
  function choose(dataset: Dataset, chosen: string) {
    if (!chosen) return onChange(null);
    const others = datasets.flatMap((other) => (other === dataset ? [] : (classesIn(other, labels) ?? [])));
    const list = (all: string[]) => [...new Set(all)].join(", ");
    // Listed last, it leaves the others' choices alone. It goes first only if this data set has one of theirs too.
    const last = list([...others, chosen]);
    onChange(classesIn(dataset, last) === chosen ? last : list([chosen, ...others]));
  }
  return (
    <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }} spacing="lg">
      {datasets.map((dataset, index) => (
        <NativeSelect
          key={dataset.id}
          className="wrap"
          label={datasets.length > 1 ? `Known classes in ${names[index]}` : "Known classes"}
          description="The annotation to score against. It sets the number of groups."
          data={[{ value: "", label: "None" }, ...annotationNames(dataset)]}
          value={classesIn(dataset, labels) ?? ""}
          onChange={({ target }) => choose(dataset, target.value)}
        />
      ))}
    </SimpleGrid>
  );
}
