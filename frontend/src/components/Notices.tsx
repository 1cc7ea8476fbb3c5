import { Alert, List } from "@mantine/core";
import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { withoutKeywords } from "../words";

export function Problem({ error, children }: { error: { message: string } | null; children?: ReactNode }) {
  if (!error) return null;
  return (
    <Alert color="red" icon={<CircleAlert size={18} />} className="wrap">
      {error.message}
      {children}
    </Alert>
  );
}

export function Notices({ notices = [] }: { notices?: { message: string }[] }) {
  const messages = [...new Set(notices.map(({ message }) => withoutKeywords(message)))];
  if (!messages.length) return null;
  return (
    <Alert role="note" color="yellow" py="sm" icon={<TriangleAlert size={18} />} className="wrap">
      <List
        size="sm"
        spacing={4}
        listStyleType={messages.length > 1 ? "disc" : "none"}
        pl={messages.length > 1 ? "md" : 0}
      >
        {messages.map((message) => (
          <List.Item key={message}>{message}</List.Item>
        ))}
      </List>
    </Alert>
  );
}
