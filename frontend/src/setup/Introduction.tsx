import { Alert, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Lightbulb } from "lucide-react";
import type { ReactNode } from "react";
import type { Api } from "../api/client";
import { examplesQuery } from "../api/queries";
import { PageTitle } from "../components/PageTitle";

interface Props {
  title: string;
  text: string;
  dataset?: Api<"Dataset">;
  earlier?: Api<"Analysis">;
  children?: ReactNode;
}

/** The top of a form. An example says what to expect and where it is from. */
export function Introduction({ title, text, dataset, earlier, children }: Props) {
  const example = useQuery(examplesQuery).data?.find(({ name }) => name === dataset?.example);
  return (
    <>
      <PageTitle
        title={title}
        text={earlier ? `Starting from the options of “${earlier.name}”.` : (example?.description ?? text)}
      >
        {children}
      </PageTitle>
      {example && (
        <Alert role="note" icon={<Lightbulb size={18} />} py="sm">
          <b>What to expect.</b> {example.expect}
          <Text size="xs" c="dimmed" mt={2}>
            Source: {example.source}. Licence: {example.licence}.
          </Text>
        </Alert>
      )}
    </>
  );
}
