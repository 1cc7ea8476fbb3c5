import { Alert, Button, Group } from "@mantine/core";
import { CircleHelp } from "lucide-react";
import { ApiError } from "../api/client";
import { Problem } from "../components/Notices";
import type { Values } from "../form/schema";

interface Props {
  error: Error | null;
  /** The options that the file was refused with. */
  options?: Values;
  onAnswer: (options: Values) => void;
}

/** Why a file was not read. Where the reader has a question, each answer is a button. */
export function UploadProblem({ error, options = {}, onAnswer }: Props) {
  if (!(error instanceof ApiError && error.answers.length)) return <Problem error={error} />;
  return (
    <Alert title="A question about your file" icon={<CircleHelp size={18} />} className="wrap">
      {error.message}
      <Group mt="sm" gap="xs">
        {error.answers.map((answer) => (
          <Button key={answer.label} onClick={() => onAnswer({ ...options, ...answer.options })}>
            {answer.label}
          </Button>
        ))}
      </Group>
    </Alert>
  );
}
