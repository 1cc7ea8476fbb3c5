import { Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { at, body, client, type Api } from "../api/client";
import { Card } from "../components/Card";
import { Loaded } from "../components/Loaded";
import { Notices } from "../components/Notices";
import { JobFrame } from "../jobs/JobFrame";
import { JobTitle } from "../jobs/JobTitle";
import type { Row } from "../tables/DataTable";
import { LocalTable } from "../tables/LocalTable";
import { SaveTable } from "../tables/SaveTable";

export function ComparisonPage() {
  return <JobFrame<Api<"Comparison">> kind="comparisons">{(comparison) => <Done comparison={comparison} />}</JobFrame>;
}

/** The server's short names for methods, which scripts rely on, in the words that it gives for readers. */
function inWords(row: Row, words: Record<string, string> = {}): Row {
  const methods = ["spec", "other"].filter((column) => column in row);
  return {
    ...row,
    ...Object.fromEntries(methods.map((column) => [column, words[row[column] as string] ?? row[column]])),
  };
}

function Done({ comparison }: { comparison: Api<"Comparison"> }) {
  const { id } = comparison;
  const several = comparison.dataset_names.length > 1;
  const result = useQuery({
    queryKey: ["comparison result", id],
    queryFn: () => body(client.GET("/api/v1/comparisons/{id}/result", at(id))),
  });
  return (
    <Stack>
      <JobTitle kind="comparisons" job={comparison} />
      <Loaded query={result}>
        {({ tables, warnings }) => (
          <Stack>
            <Notices notices={warnings} />
            {tables.map((table) => (
              <Card
                key={table.name}
                title={table.title}
                caption={table.caption}
                actions={<SaveTable kind="comparisons" id={id} table={table} />}
              >
                <LocalTable
                  title={table.title}
                  columns={table.columns.filter((column) => several || column !== "dataset")}
                  headings={table.headings}
                  rows={table.rows.map((row) => inWords(row, table.words))}
                />
              </Card>
            ))}
          </Stack>
        )}
      </Loaded>
    </Stack>
  );
}
