--
-- PostgreSQL database dump
--

\restrict OMA7YeF1ffnCc2Ap402qF9KjwUA1HJF3ZdSnLqTCq8YGx9Ev97Jfz7wGqRZuv1g

-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: alembic_version; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);


--
-- Name: blob_uses; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.blob_uses (
    owner character varying(100) NOT NULL,
    sha256 character varying(64) NOT NULL
);


--
-- Name: events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events (
    job integer NOT NULL,
    sequence bigint NOT NULL,
    at double precision NOT NULL,
    kind character varying(16) NOT NULL,
    body text NOT NULL
);


--
-- Name: jobs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.jobs (
    number integer NOT NULL,
    id character varying(64) NOT NULL,
    idempotency_key character varying(255),
    state character varying(16) NOT NULL,
    status text NOT NULL
);


--
-- Name: jobs_number_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.jobs_number_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: jobs_number_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.jobs_number_seq OWNED BY public.jobs.number;


--
-- Name: runs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.runs (
    job integer NOT NULL,
    sequence bigint NOT NULL,
    at double precision NOT NULL,
    phase character varying(8) NOT NULL,
    run character varying(32) NOT NULL,
    configuration integer NOT NULL,
    parameters text,
    instance integer NOT NULL,
    seed bigint NOT NULL,
    cap double precision,
    status character varying(8) NOT NULL,
    seconds double precision NOT NULL,
    quality double precision,
    cpu_seconds double precision NOT NULL,
    wall_seconds double precision NOT NULL,
    memory_bytes bigint NOT NULL,
    answer text,
    cpu_model text NOT NULL,
    failure text
);


--
-- Name: specs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.specs (
    job integer NOT NULL,
    spec text NOT NULL
);


--
-- Name: jobs number; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs ALTER COLUMN number SET DEFAULT nextval('public.jobs_number_seq'::regclass);


--
-- Data for Name: alembic_version; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.alembic_version (version_num) FROM stdin;
1
\.


--
-- Data for Name: blob_uses; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.blob_uses (owner, sha256) FROM stdin;
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events (job, sequence, at, kind, body) FROM stdin;
1	1	0	workers	1
1	3	0.2655918519994884	answer	{"number":1,"answer":{"vectors":{"dtype":"float64","shape":[7,3],"data":"zczMzMzM7D8AAAAAAAAAAAAAAAAAACRAAAAAAAAA8D8AAAAAAAAAAAAAAAAAAPA/Gy/dJAaBpT8AAAAAAAAAAAAAAAAAAABAAAAAAAAA8D8AAAAAAAAAAAAAAAAAAENADAIrhxbZ3j8AAAAAAAAAAAAAAAAAAENAGy/dJAaBpT8AAAAAAAAAAAAAAAAAACRAGy/dJAaBpT8AAAAAAAAAAAAAAAAAADVA"},"scores":{"dtype":"float64","shape":[2],"data":"6QehrEt4kj+xaJp1Y3fNvw=="},"variances":{"dtype":"float64","shape":[2],"data":"rHkx7Yr5zD9nAskwmdn2Pw=="},"indices":{"dtype":"int64","shape":[1],"data":"AgAAAAAAAAA="},"figures":{"finalists":1.0,"noise":0.3404127654093947,"gain":-0.0,"gain_error":0.0}}}
1	8	0.48154927999985375	answer	{"number":2,"answer":{"vectors":{"dtype":"float64","shape":[8,3],"data":"zczMzMzM7D8AAAAAAAAAAAAAAAAAACRAzczMzMzM7D8AAAAAAADwPwAAAAAAAPh/bef7qfHS1T8AAAAAAAAAAAAAAAAAAABAzczMzMzM7D8AAAAAAAAAAAAAAAAAADVAzczMzMzM7D8AAAAAAAAAAAAAAAAAAABAvp8aL90k7j8AAAAAAADwPwAAAAAAAPh/zczMzMzM7D8AAAAAAADwPwAAAAAAAPh/Rrbz/dR45T8AAAAAAAAAAAAAAAAAQFRA"},"scores":{"dtype":"float64","shape":[4],"data":"jMKpKhpct79DvASWl0eKP/ICmkNfnsE/xHlQQRTAoT8="},"variances":{"dtype":"float64","shape":[4],"data":"XJRamifItj9OvDzRCJ7APxxIQvzzxKE/tX7RAK8j7T8="},"indices":{"dtype":"int64","shape":[3],"data":"AAAAAAAAAAABAAAAAAAAAAIAAAAAAAAA"},"figures":{"finalists":1.0,"noise":0.31618624749809277,"gain":-0.0,"gain_error":0.0}}}
1	14	0.713100991999454	answer	{"number":3,"answer":{"vectors":{"dtype":"float64","shape":[8,3],"data":"Gy/dJAaB3T8AAAAAAAAAAAAAAAAAABBAmG4Sg8DK5T8AAAAAAAAAAAAAAAAAAChADAIrhxbZzj8AAAAAAAAAAAAAAAAAABBA+FPjpZvEwD8AAAAAAAAAAAAAAAAAABBAEFg5tMh21j8AAAAAAAAAAAAAAAAAAFlAmG4Sg8DK5T8AAAAAAAAAAAAAAAAAgFBAEFg5tMh21j8AAAAAAADwPwAAAAAAAPh/mG4Sg8DK5T8AAAAAAADwPwAAAAAAAPh/"},"scores":{"dtype":"float64","shape":[4],"data":"s9JXyI/XxD/4blTMzMxxPykojqEzzr0/33i46whQsL8="},"variances":{"dtype":"float64","shape":[4],"data":"fUFisTFpwz9J8dlF9bmwP1ELrPI4JrI/V2thb7aB4D8="},"indices":{"dtype":"int64","shape":[3],"data":"AAAAAAAAAAABAAAAAAAAAAIAAAAAAAAA"},"figures":{"finalists":1.0,"noise":0.31202813205856084,"gain":0.1465842832861093,"gain_error":0.2278181787825956}}}
1	18	0.963775579999492	answer	{"number":4,"answer":{"vectors":{"dtype":"float64","shape":[8,3],"data":"Gy/dJAaBpT8AAAAAAAAAAAAAAAAAABhAGy/dJAaBpT8AAAAAAAAAAAAAAAAAAPA/AAAAAAAAAAAAAAAAAAAAAAAAAAAAAABAGy/dJAaBpT8AAAAAAAAAAAAAAAAAAPA/AiuHFtnO1z8AAAAAAAAAAAAAAAAAACRAGy/dJAaBpT8AAAAAAADwPwAAAAAAAPh/L90kBoGV2z8AAAAAAAAAAAAAAAAAAPA/2/l+arx0wz8AAAAAAAAAAAAAAAAAABRA"},"scores":{"dtype":"float64","shape":[4],"data":"hmy+LojW4z8yDoXANonAv3tA+F20eM+/W8W8uHkstL8="},"variances":{"dtype":"float64","shape":[4],"data":"5T/IKnM+uD+9xpmOCFvBP9F9nbeM9rI/yPsvnXSO9z8="},"indices":{"dtype":"int64","shape":[3],"data":"AAAAAAAAAAABAAAAAAAAAAIAAAAAAAAA"},"figures":{"finalists":1.0,"noise":0.37560365069292473,"gain":0.5371722673782577,"gain_error":0.4028634358693738}}}
1	22	1.1526376759993582	answer	{"number":5,"answer":{"vectors":{"dtype":"float64","shape":[8,3],"data":"Gy/dJAaBpT8AAAAAAAAAAAAAAAAAAAhAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACRA8tJNYhBY4T8AAAAAAAAAAAAAAAAAAAhAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAERAGy/dJAaBpT8AAAAAAAAAAAAAAAAAABhA6SYxCKwcuj8AAAAAAAAAAAAAAAAAABhAgZVDi2zn6z8AAAAAAAAAAAAAAAAAAAhAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAERA"},"scores":{"dtype":"float64","shape":[4],"data":"o7f25/PUwD/7En8V3jfpvxgiisiQYNu/PLseJPzG0b8="},"variances":{"dtype":"float64","shape":[4],"data":"Gbd+Upucqj8YWbhUImmpP3ke28BZBKQ//nJ04ycG8j8="},"indices":{"dtype":"int64","shape":[3],"data":"AAAAAAAAAAABAAAAAAAAAAIAAAAAAAAA"},"figures":{"finalists":1.0,"noise":0.3378124014311974,"gain":1.147771365211555,"gain_error":0.3182015583442642}}}
1	28	1.3528300399993896	answer	{"number":6,"answer":{"vectors":{"dtype":"float64","shape":[8,3],"data":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAPA/Di2yne+n1j8AAAAAAAAAAAAAAAAAAPA/+n5qvHSTmD8AAAAAAAAAAAAAAAAAAPA/AAAAAAAAAAAAAAAAAADwPwAAAAAAAPh/AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAhACtejcD0Kpz8AAAAAAAAAAAAAAAAAADNA+n5qvHSTmD8AAAAAAAAAAAAAAAAAAPA/qvHSTWIQuD8AAAAAAAAAAAAAAAAAAPA/"},"scores":{"dtype":"float64","shape":[4],"data":"Je+9jF7dkL+dFrcsETfhvwCZp24yjHc/8wBCx/lzhj8="},"variances":{"dtype":"float64","shape":[4],"data":"BQkepvyWlz8pNd7auC2yPy99FxX+iIk/n2W7gB3E2j8="},"indices":{"dtype":"int64","shape":[3],"data":"AAAAAAAAAAABAAAAAAAAAAIAAAAAAAAA"},"figures":{"finalists":1.0,"noise":0.24371387144211604,"gain":0.7871319804080942,"gain_error":0.27284441794774905}}}
1	30	1.3857735749998028	incumbent	{"configuration":17,"values":{"x":0.042,"restart":"luby","unit":3},"runs":22,"solver_seconds":0.023992,"wall_seconds":1.3857735749998028}
1	33	1.5463552909995997	answer	{"number":7,"answer":{"vectors":{"dtype":"float64","shape":[8,3],"data":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAABhAWDm0yHa+rz8AAAAAAAAAAAAAAAAAAAhAqvHSTWIQqD8AAAAAAAAAAAAAAAAAABRAWDm0yHa+rz8AAAAAAAAAAAAAAAAAABhAO99PjZdu4j8AAAAAAAAAAAAAAAAAABhAAAAAAAAA8D8AAAAAAAAAAAAAAAAAgEFAAAAAAAAAAAAAAAAAAAAAAAAAAAAAADNAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACZA"},"scores":{"dtype":"float64","shape":[4],"data":"9aKpUSv0fj8stnPe2E+bv8uFkcUbbW4/z4nUP6HOwb8="},"variances":{"dtype":"float64","shape":[4],"data":"QdKOMNDogz8l0/CSsOKJP5DxxtZ34Hc/Qg0c7DBs4j8="},"indices":{"dtype":"int64","shape":[3],"data":"AAAAAAAAAAABAAAAAAAAAAIAAAAAAAAA"},"figures":{"finalists":1.0,"noise":0.1932948293195841,"gain":0.6508661287663582,"gain_error":0.16870307807152737}}}
1	35	1.5463552909995997	incumbent	{"configuration":21,"values":{"x":0.0,"restart":"luby","unit":1},"runs":25,"solver_seconds":0.027201,"wall_seconds":1.5463552909995997}
1	39	1.7436343009994744	answer	{"number":8,"answer":{"vectors":{"dtype":"float64","shape":[8,3],"data":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAACRAarx0kxgEpj8AAAAAAAAAAAAAAAAAABxAAAAAAAAAAAAAAAAAAADwPwAAAAAAAPh/FK5H4XoUzj8AAAAAAAAAAAAAAAAAAFlAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAENAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABBAy6FFtvP9pD8AAAAAAAAAAAAAAAAAAPA/AAAAAAAAAAAAAAAAAAAAAAAAAAAAAPA/"},"scores":{"dtype":"float64","shape":[4],"data":"SeSkpJGElL/Q6rv6VqmeP7Ve+waRs2y/OB/GEbcWzz8="},"variances":{"dtype":"float64","shape":[4],"data":"tPZXuCF/gT9Jb3uQTwVzPw+JfIw6S3s/Awo+sN295D8="},"indices":{"dtype":"int64","shape":[3],"data":"AAAAAAAAAAABAAAAAAAAAAIAAAAAAAAA"},"figures":{"finalists":1.0,"noise":0.17674941942682962,"gain":0.7341139962400426,"gain_error":0.11795951294030337}}}
1	41	1.7950381689997812	incumbent	{"configuration":24,"values":{"x":0.0,"restart":"luby","unit":6},"runs":29,"solver_seconds":0.031611,"wall_seconds":1.7950381689997812}
1	44	1.9341593459994328	answer	{"number":9,"answer":{"vectors":{"dtype":"float64","shape":[8,3],"data":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAACRAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAPA/AAAAAAAAAAAAAAAAAADwPwAAAAAAAPh/AAAAAAAAAAAAAAAAAAAAAAAAAAAAABxAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABAVg4tsp3v6z8AAAAAAAAAAAAAAAAAABxAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAFlAeekmMQis1D8AAAAAAAAAAAAAAAAAACRA"},"scores":{"dtype":"float64","shape":[4],"data":"eSD1zs+Wrr+lDBl8shCTP2UlwVrfZqC/mAukkFlzsD8="},"variances":{"dtype":"float64","shape":[4],"data":"zU6gTQZzdD9IfJ9kuFRlPxznDhkdkm8/CWKYa31+4T8="},"indices":{"dtype":"int64","shape":[3],"data":"AAAAAAAAAAABAAAAAAAAAAIAAAAAAAAA"},"figures":{"finalists":1.0,"noise":0.15658117638505717,"gain":0.8405093488380224,"gain_error":0.1605049359580452}}}
1	46	1.9341593459994328	incumbent	{"configuration":18,"values":{"x":0.0,"restart":"luby","unit":10},"runs":32,"solver_seconds":0.03485,"wall_seconds":1.9341593459994328}
1	50	2.082159796999804	answer	{"number":10,"answer":{"vectors":{"dtype":"float64","shape":[8,3],"data":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAACRAAAAAAAAAAAAAAAAAAADwPwAAAAAAAPh/AAAAAAAAAAAAAAAAAAAAAAAAAAAAAPA/AAAAAAAAAAAAAAAAAADwPwAAAAAAAPh/AAAAAAAAAAAAAAAAAAAAAAAAAAAAACJAsHJoke186z8AAAAAAADwPwAAAAAAAPh/AAAAAAAAAAAAAAAAAADwPwAAAAAAAPh/AAAAAAAAAAAAAAAAAAAAAAAAAAAAAPA/"},"scores":{"dtype":"float64","shape":[4],"data":"cxZz8gmnsL8wW+kmmTuPPyStde8dS7i/T1V0KHaRqz8="},"variances":{"dtype":"float64","shape":[4],"data":"JJS54htvhj+TWRt0+UhnPy/uecjIDHI/jLxkfF8l6D8="},"indices":{"dtype":"int64","shape":[3],"data":"AAAAAAAAAAABAAAAAAAAAAIAAAAAAAAA"},"figures":{"finalists":1.0,"noise":0.1636849544603485,"gain":0.9801535719138306,"gain_error":0.23009605085140866}}}
1	52	2.198686875999556	answer	{"number":11,"answer":{"vectors":{"dtype":"float64","shape":[11,3],"data":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAACRAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACRAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACRAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACRAAAAAAAAAAAAAAAAAAAAAAAAAAAAAADJA/Knx0k1ikD8AAAAAAAAAAAAAAAAAACRAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACpAAAAAAAAAAAAAAAAAAADwPwAAAAAAAPh/AAAAAAAAAAAAAAAAAAAAAAAAAAAAAPA/AAAAAAAAAAAAAAAAAADwPwAAAAAAAPh/VOOlm8Qg2D8AAAAAAAAAAAAAAAAAACRA"},"scores":{"dtype":"float64","shape":[4],"data":"60efWg9Ycj/bQahfbx54P8ublXy7dWU/30I8mp4LqD8="},"variances":{"dtype":"float64","shape":[4],"data":"aNXjGBjJcj+Vu6epm8FhP1+XnuqKL3I/Xpd1YoHD0z8="},"indices":{"dtype":"int64","shape":[3],"data":"AAAAAAAAAAABAAAAAAAAAAIAAAAAAAAA"},"figures":{"finalists":4.0,"noise":0.14873172587805653,"gain":1.1969598802919608,"gain_error":0.18380986257911336}}}
1	57	0	state	"testing"
1	74	0.42240006500014715	state	"done"
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.jobs (number, id, idempotency_key, state, status) FROM stdin;
1	9b7ad7acf2d0	\N	done	{"job":"9b7ad7acf2d0","name":"stored","state":"done","created":"2027-01-04T10:34:16.261253Z","configurator":"auto","objective":"quality","budget":{"solver_time":null,"wall_time":null,"runs":40},"progress":1.0,"best":{"x":0.0,"restart":"luby","unit":10},"default":{"x":0.9,"restart":"luby","unit":10},"runs":40,"configurations":31,"statuses":{"solved":40},"running":0,"waiting":null,"solver_seconds":0.043403000000000004,"wall_seconds":2.2912193469992417,"train":{"default":0.9,"best":0.0,"speedup":null,"interval":null,"p_value":0.5,"pairs":2,"significant":false},"test":{"default":0.9,"best":0.0,"speedup":null,"interval":null,"p_value":0.0078125,"pairs":8,"significant":true},"test_runs":16,"test_seconds":0.017129,"answers_checked":false,"verdict":"The best configuration is at 0 against the default's 0.9 on 8 test runs (p = 0.008).","command":"echo cost 0.0 --restart=luby --unit=10 1 INSTANCE","notices":[],"failure":null}
\.


--
-- Data for Name: runs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.runs (job, sequence, at, phase, run, configuration, parameters, instance, seed, cap, status, seconds, quality, cpu_seconds, wall_seconds, memory_bytes, answer, cpu_model, failure) FROM stdin;
1	2	0.21574451499964198	search	d551279cc768af907d6593c1	0	\N	2	1015265319	10	solved	0.0010969999999999999	0.9	0.0010969999999999999	0.028968807000637753	0	\N	AMD EPYC	\N
1	4	0.28916695399948367	search	2149ad61494ff035f72fd4d1	1	{"x":1.0,"restart":"luby","unit":1}	2	1015265319	10	solved	0.001045	1	0.001045	0.013580615000137186	0	\N	AMD EPYC	\N
1	5	0.3294483629997558	search	8e9671fc69ad768e5d0b9bbc	2	{"x":0.042,"restart":"luby","unit":2}	0	1223791947	10	solved	0.001284	0.042	0.001284	0.028406938999978593	0	\N	AMD EPYC	\N
1	6	0.35084958799961896	search	5d0fb840618cf36973e75f04	3	{"x":0.424,"restart":"luby","unit":15}	1	1238840934	10	solved	0.001088	0.424	0.001088	0.012389509000058752	0	\N	AMD EPYC	\N
1	7	0.48154927999985375	search	d622fe415eb9bba0f4016fe3	4	{"x":1.0,"restart":"luby","unit":38}	2	1855793335	10	solved	0.001183	1	0.001183	0.011163410000335716	0	\N	AMD EPYC	\N
1	9	0.5255509479993634	search	efe67f205edb8f698b5b4c88	5	{"x":0.482,"restart":"luby","unit":38}	2	1350507287	10	solved	0.0010559999999999999	0.482	0.0010559999999999999	0.014253499000005831	0	\N	AMD EPYC	\N
1	10	0.5604927029999089	search	c0f887023e13345cbd266174	6	{"x":0.9,"restart":"never"}	1	1238840934	10	solved	0.0012289999999999998	0.9	0.0012289999999999998	0.01438874100040266	0	\N	AMD EPYC	\N
1	11	0.6038274659995295	search	598ffeef56b2d8e75ac4f140	7	{"x":0.341,"restart":"luby","unit":2}	2	1815664752	10	solved	0.001062	0.341	0.001062	0.016590553999776603	0	\N	AMD EPYC	\N
1	12	0.6707001009999658	search	ae5f0cae3af3366f8b5d0e9f	8	{"x":0.9,"restart":"luby","unit":21}	0	753714142	10	solved	0.001042	0.9	0.001042	0.013762266999947315	0	\N	AMD EPYC	\N
1	13	0.713100991999454	search	8c258d7cf8c5ff43d41365ae	9	{"x":0.281,"restart":"never"}	0	1785982176	10	solved	0.001026	0.281	0.001026	0.0047027549999256735	0	\N	AMD EPYC	\N
1	15	0.7556283509993591	search	510712764bd9c45fb99821b0	10	{"x":0.9,"restart":"luby","unit":2}	1	1518278431	10	solved	0.0010609999999999999	0.9	0.0010609999999999999	0.003332369999952789	0	\N	AMD EPYC	\N
1	16	0.7992997159999504	search	30fd2856adc30079f8098440	11	{"x":0.461,"restart":"luby","unit":4}	2	1512037395	10	solved	0.00108	0.461	0.00108	0.008999201999358775	0	\N	AMD EPYC	\N
1	17	0.9134590730000127	search	1217668a89e1a429970bd010	12	{"x":0.681,"restart":"luby","unit":12}	1	523278280	10	solved	0.0010819999999999998	0.681	0.0010819999999999998	0.008406358000684122	0	\N	AMD EPYC	\N
1	19	0.963775579999492	search	0dd5e78b0ca2bd83d54ff0a1	13	{"x":0.241,"restart":"luby","unit":4}	2	122634349	10	solved	0.001073	0.241	0.001073	0.013575668000157748	0	\N	AMD EPYC	\N
1	20	0.9914517689994682	search	4651f83cf28b50987e8a18eb	14	{"x":0.042,"restart":"luby","unit":6}	2	888758646	10	solved	0.001081	0.042	0.001081	0.011433442999987165	0	\N	AMD EPYC	\N
1	21	1.094452242999978	search	64dd010f3d18a1e462c1aedc	15	{"x":0.042,"restart":"luby","unit":1}	2	1779752766	10	solved	0.001101	0.042	0.001101	0.008166069999788306	0	\N	AMD EPYC	\N
1	23	1.177749689999473	search	af7a53c60179324f8cf85c38	16	{"x":0.0,"restart":"luby","unit":2}	2	1532263717	10	solved	0.001045	0	0.001045	0.014001643000483455	0	\N	AMD EPYC	\N
1	24	1.203205987999354	search	fb20337e1fdff8f69b243579	17	{"x":0.042,"restart":"luby","unit":3}	0	127066920	10	solved	0.001093	0.042	0.001093	0.010400191999906383	1392640	\N	AMD EPYC	\N
1	25	1.2679681699992216	search	1234699bf2399f64fc01e12d	18	{"x":0.0,"restart":"luby","unit":10}	1	56412634	10	solved	0.001022	0	0.001022	0.00342069199996331	0	\N	AMD EPYC	\N
1	26	1.3054737189995649	search	f081e3c617d8d39dab3ee348	19	{"x":0.542,"restart":"luby","unit":3}	1	586846882	10	solved	0.001077	0.542	0.001077	0.010315184999853955	1417216	\N	AMD EPYC	\N
1	27	1.3528300399993896	search	205235c794badf72e1b82833	20	{"x":0.0,"restart":"luby","unit":40}	1	587626318	10	solved	0.001024	0	0.001024	0.010871874999793363	0	\N	AMD EPYC	\N
1	29	1.3857735749998028	search	fb11e60b51f2592cc4f8fb21	14	\N	2	1032622546	10	solved	0.0011409999999999999	0.042	0.0011409999999999999	0.013205015000494313	0	\N	AMD EPYC	\N
1	31	1.4125686099996528	search	b091dedec0d7d54aff4ba028	21	{"x":0.0,"restart":"luby","unit":1}	0	1177032650	10	solved	0.0010019999999999999	0	0.0010019999999999999	0.0016379930002585752	0	\N	AMD EPYC	\N
1	32	1.501274743999602	search	c1106e1885cb5074f2d08670	22	{"x":0.354,"restart":"luby","unit":1}	1	1467875526	10	solved	0.001085	0.354	0.001085	0.012438261000170314	0	\N	AMD EPYC	\N
1	34	1.5463552909995997	search	453c90f7e2139410214b7d68	23	{"x":0.024,"restart":"luby","unit":1}	1	42353411	10	solved	0.001122	0.024	0.001122	0.018012075000115146	0	\N	AMD EPYC	\N
1	36	1.578713682999478	search	8be1320b46cb35710ab738dc	24	{"x":0.0,"restart":"luby","unit":6}	1	700737476	10	solved	0.001102	0	0.001102	0.008418346000325982	0	\N	AMD EPYC	\N
1	37	1.6710375929997099	search	8388db0b870cbda0bb0829ea	25	{"x":0.062,"restart":"luby","unit":3}	1	1652248788	10	solved	0.0010789999999999999	0.062	0.0010789999999999999	0.009410535999450076	0	\N	AMD EPYC	\N
1	38	1.7436343009994744	search	b5174cf273655b05c70b9536	26	{"x":0.047,"restart":"luby","unit":5}	0	1890826073	10	solved	0.001034	0.047	0.001034	0.0025217510001311894	0	\N	AMD EPYC	\N
1	40	1.7950381689997812	search	a7ab911a2b6a2f269c10902b	27	{"x":0.062,"restart":"luby","unit":6}	2	1815664752	10	solved	0.0011949999999999999	0.062	0.0011949999999999999	0.01000643499992293	0	\N	AMD EPYC	\N
1	42	1.8189391059995614	search	2a8e3ede3ab859e46ec660f5	18	\N	1	934899489	10	solved	0.0011099999999999999	0	0.0011099999999999999	0.010738807000052475	0	\N	AMD EPYC	\N
1	43	1.8814000059992395	search	98e372700d6f44abd7d01b7d	28	{"x":0.043,"restart":"luby","unit":7}	1	1238840934	10	solved	0.0010789999999999999	0.043	0.0010789999999999999	0.008791522000137775	0	\N	AMD EPYC	\N
1	45	1.9341593459994328	search	caa2295d0e817802919dc322	29	{"x":0.0,"restart":"never"}	2	1758901508	10	solved	0.00105	0	0.00105	0.007417003000227851	0	\N	AMD EPYC	\N
1	47	1.9677697659999467	search	32347c7517589833642a6fa1	21	\N	1	393795735	10	solved	0.0011229999999999999	0	0.0011229999999999999	0.006103823999183078	0	\N	AMD EPYC	\N
1	48	1.9882754499994917	search	9a73a818db46ec1b5b9f9421	29	\N	1	1566764620	10	solved	0.001083	0	0.001083	0.014168743000482209	0	\N	AMD EPYC	\N
1	49	2.0425374309998006	search	7b3ffce8fdb9399b4adffe72	30	{"x":0.0,"restart":"luby","unit":7}	0	127066920	10	solved	0.0009939999999999999	0	0.0009939999999999999	0.015240571000504133	0	\N	AMD EPYC	\N
1	51	2.091329993999352	search	b252452d1f0ffab0c8965b8d	16	\N	2	888758646	10	solved	0.0011849999999999999	0	0.0011849999999999999	0.015330254000218702	0	\N	AMD EPYC	\N
1	53	2.224278865999622	search	519b3e01531f7d250103da11	18	\N	1	1965005942	10	solved	0.001022	0	0.001022	0.002178218999688397	0	\N	AMD EPYC	\N
1	54	2.2425757659993906	search	482c78739c8d49538980f1e5	0	\N	1	1965005942	10	solved	0.001064	0.9	0.001064	0.015690112000811496	0	\N	AMD EPYC	\N
1	55	2.278456821999498	search	09729cdf6159790b5c1e05e1	18	\N	0	570781148	10	solved	0.001044	0	0.001044	0.011996512000223447	0	\N	AMD EPYC	\N
1	56	2.2912193469992417	search	ef722b076be3f18cb47f9147	0	\N	0	570781148	10	solved	0.0010379999999999999	0.9	0.0010379999999999999	0.008072609999544511	0	\N	AMD EPYC	\N
1	58	0.02020159000039712	test	c425a109349e3fce896633e1	0	\N	6	153405658	10	solved	0.001034	0.9	0.001034	0.003888019000442	0	\N	AMD EPYC	\N
1	59	0.06364550600028451	test	2c0da1245aa611647fb5cb2e	18	\N	6	153405658	10	solved	0.00105	0	0.00105	0.00828449599976011	0	\N	AMD EPYC	\N
1	60	0.08500597500005824	test	6b5b317123b70e32c19061f1	18	\N	1	1785982176	10	solved	0.001021	0	0.001021	0.0035246980005467776	0	\N	AMD EPYC	\N
1	61	0.12846531400009553	test	33231f2ba4c505ce7cac1b2d	0	\N	1	1785982176	10	solved	0.001005	0.9	0.001005	0.005911966999519791	0	\N	AMD EPYC	\N
1	62	0.14102396599992062	test	916a582637d4d8cd13fd48e1	0	\N	4	37727786	10	solved	0.001054	0.9	0.001054	0.006709797000439721	0	\N	AMD EPYC	\N
1	63	0.1757241300001624	test	ec77e5e05fe8d250ed1b138e	18	\N	4	37727786	10	solved	0.001127	0	0.001127	0.007673224000427581	0	\N	AMD EPYC	\N
1	64	0.1873475270003837	test	f5a6d6cb12ebe93e50ed53ad	18	\N	0	312596353	10	solved	0.001096	0	0.001096	0.006210653000380262	0	\N	AMD EPYC	\N
1	65	0.21138677100043424	test	643478f9c992e1eb23cbd446	0	\N	0	312596353	10	solved	0.001174	0.9	0.001174	0.010417598000458383	1712128	\N	AMD EPYC	\N
1	66	0.2391886870000235	test	3f82b63d3000d22fd0b55dbf	0	\N	3	940119803	10	solved	0.001157	0.9	0.001157	0.0034403310000925558	0	\N	AMD EPYC	\N
1	67	0.27335628800028644	test	fdc97139eaf0a4ca9e33b83d	18	\N	3	940119803	10	solved	0.0010659999999999999	0	0.0010659999999999999	0.002828869000040868	0	\N	AMD EPYC	\N
1	68	0.3085272550006266	test	efa059a4bbf3f3e70a8a814e	18	\N	2	1608063444	10	solved	0.001094	0	0.001094	0.014925911000318592	0	\N	AMD EPYC	\N
1	69	0.3229140620005637	test	743f3c0965eb24a708046131	0	\N	2	1608063444	10	solved	0.001062	0.9	0.001062	0.01058368500071083	0	\N	AMD EPYC	\N
1	70	0.3541832600003545	test	2f73b3ad7ce454d1578ca60c	0	\N	5	1564729858	10	solved	0.001081	0.9	0.001081	0.011134917000163114	0	\N	AMD EPYC	\N
1	71	0.378107543000624	test	0978bfc2572ac5d411344dc2	18	\N	5	1564729858	10	solved	0.001191	0	0.001191	0.011885928000083368	0	\N	AMD EPYC	\N
1	72	0.39415676000044186	test	281e4f481ae7ef149b38f62d	18	\N	7	1993808756	10	solved	0.001005	0	0.001005	0.00968322199969407	0	\N	AMD EPYC	\N
1	73	0.42240006500014715	test	e16a14736b4d7204d51805ec	0	\N	7	1993808756	10	solved	0.0009119999999999999	0.9	0.0009119999999999999	0.011134506999951554	0	\N	AMD EPYC	\N
\.


--
-- Data for Name: specs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.specs (job, spec) FROM stdin;
1	{"name":"stored","target":{"cores":1,"env":{},"files":[],"image":null,"kind":"command","command":["echo","cost","{x}","{params}","{seed}","{instance}"],"param_format":"--{name}={value}","param_formats":{},"success_exit_codes":[0],"answer":null,"cost":"^cost (\\\\S+)","checker":null},"space":{"parameters":[{"name":"x","kind":"real","values":[],"lower":0.0,"upper":1.0,"log":false,"default":0.9,"condition":null,"at_least":null,"at_most":null,"switch":null,"digits":null},{"name":"restart","kind":"categorical","values":["luby","never"],"lower":0,"upper":0,"log":false,"default":"luby","condition":null,"at_least":null,"at_most":null,"switch":null,"digits":null},{"name":"unit","kind":"integer","values":[],"lower":1,"upper":100,"log":true,"default":10,"condition":{"op":"==","args":[{"op":"parameter","args":[],"value":"restart"},{"op":"constant","args":[],"value":"luby"}],"value":null},"at_least":null,"at_most":null,"switch":null,"digits":null}],"forbidden":[{"op":"and","args":[{"op":"==","args":[{"op":"parameter","args":[],"value":"restart"},{"op":"constant","args":[],"value":"never"}],"value":null},{"op":">","args":[{"op":"parameter","args":[],"value":"x"},{"op":"constant","args":[],"value":0.95}],"value":null}],"value":null}],"has_default":true},"train":[{"name":"a","files":[],"arguments":"","seed":null,"answer":null},{"name":"b","files":[],"arguments":"","seed":null,"answer":null},{"name":"c","files":[],"arguments":"","seed":null,"answer":null}],"test":[{"name":"s","files":[],"arguments":"","seed":null,"answer":null},{"name":"t","files":[],"arguments":"","seed":null,"answer":null},{"name":"u","files":[],"arguments":"","seed":null,"answer":null},{"name":"v","files":[],"arguments":"","seed":null,"answer":null},{"name":"w","files":[],"arguments":"","seed":null,"answer":null},{"name":"x","files":[],"arguments":"","seed":null,"answer":null},{"name":"y","files":[],"arguments":"","seed":null,"answer":null},{"name":"z","files":[],"arguments":"","seed":null,"answer":null}],"features":null,"initial":[],"objective":"quality","maximize":false,"cutoff":10.0,"penalty":10.0,"clock":"cpu","memory_bytes":null,"deterministic":false,"answer_tolerance":0.0001,"budget":{"solver_time":null,"wall_time":null,"runs":40},"test_budget":{"solver_time":null,"wall_time":null,"runs":16},"configurator":{"name":"auto","settings":{}},"discrete":false,"seed":1,"workers":1,"pool":"default","mix_cpu_models":true}
\.


--
-- Name: jobs_number_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.jobs_number_seq', 1, true);


--
-- Name: alembic_version alembic_version_pkc; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);


--
-- Name: blob_uses blob_uses_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.blob_uses
    ADD CONSTRAINT blob_uses_pkey PRIMARY KEY (owner, sha256);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (job, sequence);


--
-- Name: jobs jobs_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_id_key UNIQUE (id);


--
-- Name: jobs jobs_idempotency_key_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_idempotency_key_key UNIQUE (idempotency_key);


--
-- Name: jobs jobs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (number);


--
-- Name: runs runs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (job, sequence);


--
-- Name: specs specs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.specs
    ADD CONSTRAINT specs_pkey PRIMARY KEY (job);


--
-- Name: ix_blob_uses_sha256; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_blob_uses_sha256 ON public.blob_uses USING btree (sha256);


--
-- Name: ix_jobs_state; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_jobs_state ON public.jobs USING btree (state);


--
-- PostgreSQL database dump complete
--

\unrestrict OMA7YeF1ffnCc2Ap402qF9KjwUA1HJF3ZdSnLqTCq8YGx9Ev97Jfz7wGqRZuv1g

