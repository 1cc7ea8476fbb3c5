import { Alert, List } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Layers } from "lucide-react";
import { at, body, client, type Api } from "../api/client";
import { Disclosure } from "../components/Disclosure";
import { Notices } from "../components/Notices";
import { isMistyped, type Values } from "../form/schema";
import { count } from "../words";

/** The options that bear on the grouping. A mistake in any other must not hide it. */
const DECISIVE = /^(method|replicates|features_where)$|^(keep|drop)_/;

/** The replicates that a run with these options would merge. With no data set, there are none. */
export function useGrouping(dataset: Api<"Dataset"> | undefined, spec: Values) {
  const decisive = Object.fromEntries(
    Object.entries(spec).filter(([name, value]) => DECISIVE.test(name) && !isMistyped(value)),
  );
  const [options] = useDebouncedValue(JSON.stringify(decisive), 300);
  return useQuery({
    queryKey: ["replicates", dataset?.id, dataset?.preview.reading, options],
    queryFn: ({ signal }) => {
      const request = { ...at(dataset!.id), body: JSON.parse(options) as Values, signal };
      return body(client.POST("/api/v1/datasets/{id}/replicates", request));
    },
    enabled: !!dataset,
    initialData: options === "{}" ? dataset?.preview.replicates : undefined,
    placeholderData: keepPreviousData,
  });
}

export function Replicates({ query: { data: grouping, error } }: { query: ReturnType<typeof useGrouping> }) {
  if (error) return <Notices notices={[error]} />;
  if (!grouping) return null;
  const more = grouping.n_specimens - grouping.specimens.length;
  return (
    <Alert role="note" icon={<Layers size={18} />} py="sm" className="wrap">
      Samples that share {grouping.source} will be merged as replicates, into {count(grouping.n_specimens, "specimen")}.
      To change that, see Replicates under More options.
      <Disclosure label="Show the grouping">
        <List size="sm">
          {grouping.specimens.map(({ name, samples }) => (
            <List.Item key={name}>
              <b>{name}</b>: {samples.join(", ")}
            </List.Item>
          ))}
          {more > 0 && <List.Item>and {more} more</List.Item>}
        </List>
      </Disclosure>
    </Alert>
  );
}
