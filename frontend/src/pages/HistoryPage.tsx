import { Button, Stack, Text, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { KeyRound, Search } from "lucide-react";
import { Link } from "react-router";
import type { Job } from "../api/client";
import { datasetsQuery, jobsQuery, modelsQuery } from "../api/queries";
import { Card } from "../components/Card";
import { Dialog } from "../components/Dialog";
import { Empty } from "../components/Empty";
import { Loaded } from "../components/Loaded";
import { Problem } from "../components/Notices";
import { PageTitle } from "../components/PageTitle";
import { useDraft } from "../form/useKept";
import { Items, type Entry } from "../history/Items";
import { describeJob } from "../jobs/description";
import { OwnerToken } from "../shell/OwnerToken";
import { shape } from "../words";

export function HistoryPage() {
  const analyses = useQuery(jobsQuery("analyses"));
  const comparisons = useQuery(jobsQuery("comparisons")).data ?? [];
  const datasets = useQuery(datasetsQuery).data ?? [];
  const model = useQuery(modelsQuery).data?.Spec;
  const [showsToken, token] = useDisclosure();
  const [search, setSearch] = useDraft("search", "");

  const matches = ({ item, answer, details }: Entry) =>
    search
      .toLowerCase()
      .split(/\s+/)
      .every((word) => `${item.name} ${answer ?? ""} ${details}`.toLowerCase().includes(word));
  const entry = (job: Job): Entry => {
    const summary = "summary" in job ? job.summary : null;
    const details = [summary && shape(summary), describeJob(job, model)].filter(Boolean).join(" · ");
    return { item: job, answer: summary?.verdict ?? job.error?.message, details };
  };
  const found = {
    analyses: (analyses.data ?? []).map(entry).filter(matches),
    comparisons: comparisons.map(entry).filter(matches),
    datasets: datasets.map((item) => ({ item, details: shape(item) })).filter(matches),
  };

  return (
    <Stack maw={1040} mx="auto">
      <PageTitle title="History" text="Only you see this list. Others can open an item only if you give them its link.">
        <TextInput
          type="search"
          aria-label="Search your history"
          placeholder="Search"
          leftSection={<Search size={16} />}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <Button variant="default" leftSection={<KeyRound size={16} />} onClick={token.open}>
          Owner token
        </Button>
      </PageTitle>
      {showsToken && (
        <Dialog onClose={token.close} title="Take your history to another computer" size="lg">
          <OwnerToken />
        </Dialog>
      )}
      {analyses.data && <Problem error={analyses.error} />}
      <Card title="Analyses">
        <Loaded query={analyses}>
          {(all) =>
            found.analyses.length ? (
              <Items kind="analyses" entries={found.analyses} />
            ) : all.length ? (
              <Text size="sm">None matches “{search}”.</Text>
            ) : (
              <Empty
                order={3}
                title="No analyses yet"
                text="If you made some on another computer, enter its owner token."
              >
                <Button component={Link} to="/">
                  Start an analysis
                </Button>
              </Empty>
            )
          }
        </Loaded>
      </Card>
      {found.comparisons.length > 0 && (
        <Card title="Comparisons">
          <Items kind="comparisons" entries={found.comparisons} />
        </Card>
      )}
      {found.datasets.length > 0 && (
        <Card title="Data sets">
          <Items kind="datasets" entries={found.datasets} />
        </Card>
      )}
    </Stack>
  );
}
