BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0002');
CREATE TABLE deleted_sessions (
	person_id INTEGER NOT NULL, 
	id_digest TEXT NOT NULL, 
	PRIMARY KEY (person_id, id_digest), 
	FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE
);
CREATE TABLE people (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL, finding_kinds JSON,
	UNIQUE (name)
);
INSERT INTO "people" VALUES(1,'ada',NULL);
CREATE TABLE "sessions" (
	person_id INTEGER NOT NULL, 
	session_id TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	repo TEXT, 
	branch TEXT, 
	started_at BIGINT NOT NULL, 
	score INTEGER, 
	limited_data BOOLEAN NOT NULL, 
	saved_against_shown BIGINT, 
	rules_version INTEGER NOT NULL, 
	prompt_rules_version INTEGER, 
	totals JSON NOT NULL, 
	families JSON NOT NULL, 
	tallies JSON NOT NULL, 
	spend JSON, 
	digest TEXT, 
	PRIMARY KEY (person_id, session_id), 
	FOREIGN KEY(person_id) REFERENCES people (id)
);
INSERT INTO "sessions" VALUES(1,'s1','claude-code',NULL,NULL,1772355600,73,0,NULL,1,NULL,'{"commands":20,"raw_tokens":10000,"saved_tokens":6000,"cache_hits":4,"cache_lookups":8,"waste_patterns":1}','[{"name":"test","commands":12,"summarized":12,"raw_tokens":9000,"saved_tokens":5900},{"name":"git","commands":8,"summarized":1,"raw_tokens":1000,"saved_tokens":100}]','{"20513":{"sessions.ranked":1,"sessions.points":73,"tasks":1,"prompts":1,"points":91,"prompts.Pass":1,"points.context":92,"points.specific":88,"points.scope":84,"points.iteration":100,"habit.name_the_file":1,"gain.name_the_file":5,"rated.all":1,"wins.all":1,"rated.changing":1,"wins.changing":1,"rated.Pass":1,"wins.Pass":1}}',NULL,NULL);
INSERT INTO "sessions" VALUES(1,'log','codex',NULL,NULL,1772355600,NULL,1,NULL,1,NULL,'{}','[]','{"20513":{"sessions.logs":1,"prompts":1,"points":91,"points.context":92,"points.specific":88,"points.scope":84,"points.iteration":100,"prompts.Pass":1,"habit.name_the_file":1,"gain.name_the_file":5,"tasks":1,"rated.all":1,"wins.all":1,"judged.all":1,"uncorrected.all":1,"rated.changing":1,"wins.changing":1,"judged.changing":1,"uncorrected.changing":1,"rated.Pass":1,"wins.Pass":1,"judged.Pass":1,"uncorrected.Pass":1}}','{"20507":{"cause.files":1000000,"total":1000000,"model.opus":1000000}}',NULL);
CREATE TABLE sign_ins (
	digest TEXT NOT NULL,
	token_id INTEGER NOT NULL,
	expires_at BIGINT NOT NULL,
	PRIMARY KEY (digest),
	FOREIGN KEY(token_id) REFERENCES tokens (id) ON DELETE CASCADE
);
CREATE TABLE tallies (
	owner INTEGER NOT NULL,
	day INTEGER NOT NULL,
	counts JSON NOT NULL,
	PRIMARY KEY (owner, day)
);
INSERT INTO "tallies" VALUES(1,20513,'{"sessions.logs":1,"prompts":2,"points":182,"points.context":184,"points.specific":176,"points.scope":168,"points.iteration":200,"prompts.Pass":2,"habit.name_the_file":2,"gain.name_the_file":10,"tasks":2,"rated.all":2,"wins.all":2,"judged.all":1,"uncorrected.all":1,"rated.changing":2,"wins.changing":2,"judged.changing":1,"uncorrected.changing":1,"rated.Pass":2,"wins.Pass":2,"judged.Pass":1,"uncorrected.Pass":1,"sessions.ranked":1,"sessions.points":73}');
INSERT INTO "tallies" VALUES(0,20513,'{"sessions.logs":1,"prompts":2,"points":182,"points.context":184,"points.specific":176,"points.scope":168,"points.iteration":200,"prompts.Pass":2,"habit.name_the_file":2,"gain.name_the_file":10,"tasks":2,"rated.all":2,"wins.all":2,"judged.all":1,"uncorrected.all":1,"rated.changing":2,"wins.changing":2,"judged.changing":1,"uncorrected.changing":1,"rated.Pass":2,"wins.Pass":2,"judged.Pass":1,"uncorrected.Pass":1,"sessions.ranked":1,"sessions.points":73}');
CREATE TABLE tokens (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	person_id INTEGER NOT NULL,
	digest TEXT NOT NULL,
	created_at BIGINT NOT NULL,
	revoked_at BIGINT,
	FOREIGN KEY(person_id) REFERENCES people (id) ON DELETE CASCADE,
	UNIQUE (digest)
);
INSERT INTO "tokens" VALUES(1,1,'941bbdbba8ac0fb8f5fa50ef519b595e16f0a548e65ccdc3184dfaba6cecfcee',1772355600,NULL);
CREATE TABLE weekly_spend (
	owner INTEGER NOT NULL, 
	day INTEGER NOT NULL, 
	counts JSON NOT NULL, 
	PRIMARY KEY (owner, day)
);
INSERT INTO "weekly_spend" VALUES(1,20507,'{"cause.files":1000000,"total":1000000,"model.opus":1000000}');
INSERT INTO "weekly_spend" VALUES(0,20507,'{"amounts":{"cause.files":1000000,"total":1000000,"model.opus":1000000},"spenders":{"cause.files":[1],"total":[1],"model.opus":[1]}}');
CREATE INDEX sessions_by_person ON sessions (person_id, started_at);
CREATE INDEX sessions_by_rank ON sessions (limited_data, score, started_at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('people',1);
INSERT INTO "sqlite_sequence" VALUES('tokens',1);
COMMIT;
