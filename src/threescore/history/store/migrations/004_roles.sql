-- NULL where the role is unknown. The rules' new version derives every row again.
ALTER TABLE prompts ADD COLUMN role TEXT;
