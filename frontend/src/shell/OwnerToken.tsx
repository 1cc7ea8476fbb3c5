import { Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { sessionQuery } from "../api/queries";
import { CopyField } from "../components/Copy";
import { Form } from "../components/Form";
import { count } from "../words";
import { TokenRefusal } from "./TokenRefusal";
import { useSignIn } from "./useSignIn";

/** Enough of a token to tell it from the browser's others. */
const RECOGNISABLE = 4;

export function OwnerToken() {
  // The first upload brings a token, so what was fetched at start-up may be out of date.
  const { token, earlier_tokens = [] } = useQuery({ ...sessionQuery, staleTime: 0 }).data ?? {};
  const [other, setOther] = useInputState("");
  const signIn = useSignIn();

  function clear() {
    setOther("");
    signIn.reset();
  }

  return (
    <Stack>
      <Text size="sm">
        There are no accounts here: a token in this browser marks your work as yours. Keep a copy, and keep it private.
        Whoever has it can see and delete everything in your history.
      </Text>
      {token && <CopyField label="Your token" value={token} />}
      {earlier_tokens.map((earlier) => (
        <Group key={earlier.token} justify="space-between" wrap="nowrap">
          <Text size="sm">
            Your earlier token {earlier.token.slice(0, RECOGNISABLE)}… owns {count(earlier.n_items, "item")}.
          </Text>
          <Button variant="default" flex="none" onClick={() => signIn.mutate({ token: earlier.token })}>
            Switch back
          </Button>
        </Group>
      ))}
      <Form onSubmit={() => signIn.mutate({ token: other }, { onSuccess: clear })}>
        <Group align="flex-end" gap="xs">
          <TextInput
            flex={1}
            label="Use a token from another computer"
            autoComplete="off"
            value={other}
            onChange={setOther}
          />
          <Button type="submit" variant="default" disabled={!other} loading={signIn.isPending}>
            Use token
          </Button>
        </Group>
      </Form>
      {signIn.error && <TokenRefusal token={signIn.variables.token ?? ""} error={signIn.error} onClose={clear} />}
    </Stack>
  );
}
