// Key derivation. .NET has no other password hash than PBKDF2.

using System.Security.Cryptography;

namespace Cipherbench;

sealed class Derivation(Job job) : Algorithm
{
    readonly HashAlgorithmName hash = new(job.Primitive.ToUpperInvariant());
    readonly bool isPbkdf2 = job.Mode == "pbkdf2";

    public static Algorithm? Find(Job job) =>
        job is { Operation: "derive", Primitive: "sha256" or "sha512", Mode: "pbkdf2" or "hkdf", Aad: [] }
            ? new Derivation(job)
            : null;

    public override string Api => isPbkdf2 ? "Rfc2898DeriveBytes.Pbkdf2" : "HKDF.DeriveKey";

    public override int OutputBytes(int inputBytes) => job.OutputBytes;

    // Both calls are static.
    public override void SetUp() { }

    // A FIPS provider wants 1000 iterations.
    public override void Probe() => Derive(job.Input, new byte[job.OutputBytes], Math.Min(job.Iterations, 1000));

    public override int Process(uint number, ReadOnlySpan<byte> message, Span<byte> output)
    {
        Derive(message, output, job.Iterations);
        return output.Length;
    }

    void Derive(ReadOnlySpan<byte> secret, Span<byte> output, long iterations)
    {
        if (job.Iterations > int.MaxValue)
        {
            throw Refusal.Unsupported($".NET takes at most {int.MaxValue} iterations");
        }
        if (isPbkdf2)
        {
            Rfc2898DeriveBytes.Pbkdf2(secret, job.Salt, output, (int)iterations, hash);
        }
        else
        {
            HKDF.DeriveKey(hash, secret, output, job.Salt, job.Info);
        }
    }
}
