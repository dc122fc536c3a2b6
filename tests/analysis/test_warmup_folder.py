from forestviz.analysis import warmup


def test_the_compiling_process_runs_no_file_of_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text("open('ran', 'w').close()")
    monkeypatch.chdir(tmp_path)
    with warmup._helper("is_warm") as process:
        assert process.wait() == 0
    assert not (tmp_path / "ran").exists()
