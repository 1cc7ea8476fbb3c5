import { Button, Group, Stack, Text } from "@mantine/core";
import { ApiError } from "../api/client";
import { Problem } from "../components/Notices";
import { useSignIn } from "./useSignIn";

interface Props {
  token: string;
  error: Error;
  onClose: () => void;
}

/** Why a token was not taken at once. Where the server only wants the user to be sure, they are asked. */
export function TokenRefusal({ token, error, onClose }: Props) {
  const signIn = useSignIn();
  if (!(error instanceof ApiError && error.code === "confirm_token")) return <Problem error={error} />;
  return (
    <Stack gap="sm" role="group" aria-label="Change your token?">
      <Text size="sm" role="alert">
        {error.message}
      </Text>
      <Problem error={signIn.error} />
      <Group justify="flex-end" gap="xs">
        <Button variant="default" data-autofocus onClick={onClose}>
          Leave it as it is
        </Button>
        <Button
          loading={signIn.isPending}
          onClick={() => signIn.mutate({ token, confirm: true }, { onSuccess: onClose })}
        >
          It is mine: use it
        </Button>
      </Group>
    </Stack>
  );
}
